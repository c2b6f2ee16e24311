#pragma once

#include "runtime/sys/syscall.h"

namespace sampler::runtime {

// Makes a call that confines only its own thread and those that it starts later. For the main
// thread, the collector is started again, and so confined too. Returns the result or -errno.
long SyscallBindingCollector(long number, const SyscallArguments& arguments);

// The files that hold the names of functions are about to go out of reach.
void BeforeChangeOfRoot();

}  // namespace sampler::runtime
