#pragma once

#include "runtime/sys/syscall.h"

namespace sampler::runtime {

// Makes the host's call of seccomp, or of prctl with PR_SET_SECCOMP. The collector follows the host
// under a filter that it can live with, and the library keeps out of any other. Returns the result
// or -errno.
long InstallFilter(long number, const SyscallArguments& arguments);

}  // namespace sampler::runtime
