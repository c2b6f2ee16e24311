// Tells the callers between which and their callee a return thunk may stand.
#pragma once

#include "runtime/probes/patch/return_thunks.h"
#include "runtime/sys/annotations.h"

namespace sampler::runtime {

// The caller must be on the calling thread's stack. Signals must be blocked.
SAMPLER_SIGNAL_SAFE ThunkVerdict JudgeCaller(Address return_address);

}  // namespace sampler::runtime
