// Hosts for which the collector is one thread too many.
#pragma once

#include <sys/types.h>

namespace sampler::runtime {

// After the kernel has refused a new thread or process. Returns whether the collector has ended to
// make room, so that another try is worth it.
bool GiveWayAtTaskLimit(int error);

// To be called before the host signals a thread by its id. The collector can't run the host's
// handler, so it ends: to a host that waits for an answer, it is a thread that has just exited.
void GiveWayIfSignalled(pid_t tid, int signal);

}  // namespace sampler::runtime
