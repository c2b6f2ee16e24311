// A function that reads its own return address, as dlopen and the unwinder do, would find a return
// thunk's there and act on it.
#pragma once

#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

// Finds the loads that compilers make for __builtin_return_address(0). Signals must be blocked.
bool ReadsOwnReturnAddress(AddressRange function);

}  // namespace sampler::runtime
