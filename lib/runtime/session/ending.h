// Getting the profile written, whichever way the process ends. The dying thread only waits: the
// collector does the work, so it doesn't matter what state the host's heap and locks are in.
#pragma once

#include "runtime/arch/signal_frame.h"
#include "runtime/sys/annotations.h"

namespace sampler::runtime {

// Registers Finish() to run after all of the host's exit and quick_exit handlers.
void FinishAtExit();

// The process is about to exit.
SAMPLER_SIGNAL_SAFE void Finish();

// SignalHooks::before_death and before_likely_death.
SAMPLER_SIGNAL_SAFE bool FinishBeforeDeath(const SignalFrame& frame);
SAMPLER_SIGNAL_SAFE void WriteBeforeLikelyDeath(int signal);

// Returns whether a profile now holds this program's time. One that has no samples is written only
// if the new program won't write one in its place.
SAMPLER_SIGNAL_SAFE bool PrepareForExec(bool new_program_is_profiled);
SAMPLER_SIGNAL_SAFE void ResumeAfterFailedExec();

}  // namespace sampler::runtime
