// Sets up the probes that the settings ask for, and the redirects. Without either, none of this
// does anything.
#pragma once

#include "format/settings.h"
#include "runtime/recording/notes.h"

namespace sampler::runtime {

// On the thread that loads the library, as OwnWork.
void StartProbes(const format::ProbeSettings& settings);

// In a forked child, once its thread is attached.
void RestartProbesInChild();

// For the collector: adds what limits the counts to the notes.
void NoteProbeLimits(Notes& notes);

// Nobody will read the counts any more. May queue a line for each function that was not probed.
void EndProbes(bool reports_problems);

}  // namespace sampler::runtime
