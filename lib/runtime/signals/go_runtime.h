// What a program that holds Go's runtime needs of us.
#pragma once

#include <csignal>

#include "runtime/sys/annotations.h"
#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

// Whether the code belongs to a file that holds Go's runtime. It may read all of the file's data.
SAMPLER_SIGNAL_SAFE bool IsInGoProgram(Address code);

// Go asks the kernel directly for the thread's alternate stack, adopts ours, and insists that its
// handlers run there. Cheap for any other handler.
SAMPLER_SIGNAL_SAFE bool IsGoHandler(const struct sigaction& action);

// Go ends the process by a bare system call. This makes it call _exit, where the profile is
// written, unless code can't be changed. One thread at a time.
SAMPLER_SIGNAL_SAFE void WatchGoExit(const struct sigaction& go_action);

}  // namespace sampler::runtime
