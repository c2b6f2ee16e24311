#pragma once

#include "runtime/arch/signal_frame.h"
#include "runtime/sys/annotations.h"

namespace sampler::runtime {

// Writes a sample to the calling thread's ring. False if the signal came from neither our timer
// nor our task clock. It takes no lock of the host's, allocates nothing and leaves errno alone.
SAMPLER_SIGNAL_SAFE bool TakeSample(const SignalFrame& frame);

}  // namespace sampler::runtime
