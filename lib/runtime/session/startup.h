// Starting to profile, when the library loads.
#pragma once

#include <sys/types.h>

#include "runtime/sys/annotations.h"

namespace sampler::runtime {

// Only the first call does anything. Another library's constructor may start a thread before ours
// has run, so creating a thread calls this too.
void StartProfiling();

// The last step of starting, here and in a forked child.
void StartCollectorAndProfile();

// Ends profiling and makes every wrapper pass straight through, with no system call of its own.
void KeepOutForGood();

// False in a vfork child, which shares our memory, and in a child that fork handlers didn't reach.
SAMPLER_SIGNAL_SAFE bool IsProfilingThisProcess();

}  // namespace sampler::runtime
