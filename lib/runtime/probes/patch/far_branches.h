// Finds all bytes that look like a branch which reaches beyond kShortJumpReach. It decodes nothing,
// so it is quick, misses none and sees a few too many.
#pragma once

#include <functional>

#include "runtime/probes/patch/code_buffer.h"

namespace sampler::runtime {

enum class FarBranch { kCall, kJump, kConditionalJump };

using FarBranchVisitor = std::function<void(FarBranch kind, Address source, Address target)>;

void FindFarBranches(AddressRange code, const FarBranchVisitor& visit);

}  // namespace sampler::runtime
