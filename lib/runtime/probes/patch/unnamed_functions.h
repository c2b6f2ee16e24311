// Tells the functions of a stripped module from the other code that its unwind table lists.
#pragma once

#include <vector>

#include "runtime/probes/patch/module_code.h"

namespace sampler::runtime {

// By its unwind table, whether the stack is as just after a call there. Signals must be
// blocked, here and below.
bool IsEnteredByCall(Address entry);

// The module's function starts, sorted, without the cold parts that compilers split off. Those are
// entered with flags and the red zone in use, which a probe would overwrite.
std::vector<Address> FindCalledFunctions(const ModuleCode& module);

}  // namespace sampler::runtime
