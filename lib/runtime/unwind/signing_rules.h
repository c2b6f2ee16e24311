// Code that signs its return addresses says so in its unwind table, by an instruction that
// libunwind knows only from 1.8 on. Earlier ones give up on the function. We strip every return
// address anyway, so libunwind gets a copy of the function's rules without that instruction.
#pragma once

#include "runtime/sys/annotations.h"

namespace sampler::runtime {

// Takes unw_proc_info_t's unwind_info, and points it at the copy. That lasts until the next call,
// so the caller holds the UnwinderLock.
SAMPLER_SIGNAL_SAFE void HideSigningRules(void* unwind_info);

}  // namespace sampler::runtime
