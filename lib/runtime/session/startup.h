// Starting to profile: when the library loads, and in a forked child.
#pragma once

#include <sys/types.h>

#include "runtime/sys/annotations.h"

namespace sampler::runtime {

// Only the first call does anything. Another library's constructor may start a thread before ours
// has run, so creating a thread calls this too.
void StartProfiling();

// Ours must be the first fork handlers, which run nearest to the fork: they hold locks and block
// signals, and a host's handler may start a thread or wait for one. Only the first call counts.
void RegisterForkHandlers();

pid_t ForkWithOwnHandlers(pid_t (*fork)());

// Set in the parent by each fork, for whoever clears it.
inline constinit thread_local bool t_has_just_forked = false;

// Ends profiling and makes every wrapper pass straight through, with no system call of its own.
void KeepOutForGood();

// False in a vfork child, which shares our memory, and in a child that fork handlers didn't reach.
SAMPLER_SIGNAL_SAFE bool IsProfilingThisProcess();

}  // namespace sampler::runtime
