#pragma once

#include "runtime/sys/syscall.h"

namespace sampler::runtime {

// landlock_restrict_self. The collector follows the main thread in.
long EnterLandlock(const SyscallArguments& arguments);

// The files that hold the names of functions are about to go out of reach.
void BeforeChangeOfRoot();

}  // namespace sampler::runtime
