// What happens around a fork. The child gets a profile of its own.
#pragma once

#include <sys/types.h>

namespace sampler::runtime {

// Ours must be the first fork handlers, which run nearest to the fork: they hold locks and block
// signals, and a host's handler may start a thread or wait for one. Only the first call counts.
void RegisterForkHandlers();

pid_t ForkWithOwnHandlers(pid_t (*fork)());

// Set in the parent by each fork, for whoever clears it.
inline constinit thread_local bool t_has_just_forked = false;

}  // namespace sampler::runtime
