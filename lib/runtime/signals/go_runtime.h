#pragma once

#include "runtime/sys/annotations.h"
#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

// Whether the code belongs to a file that holds Go's runtime. Go asks the kernel directly for the
// thread's alternate stack, adopts ours, and insists that its handlers run there.
SAMPLER_SIGNAL_SAFE bool IsInGoProgram(Address code);

}  // namespace sampler::runtime
