// Starting to profile: when the library loads, and in a forked child.
#pragma once

#include "runtime/sys/annotations.h"

namespace sampler::runtime {

// Only the first call does anything. Another library's constructor may start a thread before ours
// has run, so creating a thread calls this too.
void StartProfiling();

// False in a vfork child, which shares our memory, and in a child that fork handlers didn't reach.
SAMPLER_SIGNAL_SAFE bool IsProfilingThisProcess();

}  // namespace sampler::runtime
