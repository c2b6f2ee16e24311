// GCC lets a caller keep values in any register that it knows its callee to leave alone
// (-fipa-ra). A replacement for such a callee would overwrite them.
#pragma once

#include "runtime/probes/patch/module_code.h"

namespace sampler::runtime {

// False if nothing calls the function directly, or if it may call code that no compiler knew.
bool CallersMayRelyOnRegisters(const ModuleCode& module, Address entry);

}  // namespace sampler::runtime
