#pragma once

#include "runtime/sys/syscall.h"

namespace sampler::runtime {

// To be called after a system call has succeeded. If it changed the calling thread's privileges,
// the collector follows: glibc does that for the threads that it knows, and it isn't one.
void ShareIfPrivilegeChange(long number, const SyscallArguments& arguments);

}  // namespace sampler::runtime
