// Turns the heap profile on. Without SAMPLER_HEAP, none of this does anything.
#pragma once

#include "format/settings.h"
#include "runtime/recording/recording.h"

namespace sampler::runtime {

// Before StartProbes, which does the patching.
void PrepareHeapProfile(const format::Settings& settings);

// After it: queues a line if the allocator can't be seen.
void ReportHeapProblem();

// For the collector: adds what limits the heap's figures to the notes.
void NoteHeapLimits(const format::Settings& settings, Recording& recording);

}  // namespace sampler::runtime
