// Finds all bytes that look like a branch with a 4-byte displacement. It decodes nothing, so it is
// quick, misses none and sees a few too many.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "runtime/probes/patch/code_buffer.h"

namespace sampler::runtime {

enum class FarBranch { kCall, kJump, kConditionalJump };

using FarBranchVisitor = std::function<void(FarBranch kind, Address source, Address target)>;

inline std::optional<FarBranch> FarBranchBefore(Address field) {
  constexpr std::uint8_t kWithoutCondition = 0xf0;
  const auto opcode = ReadCode<std::uint8_t>(field - 1);
  if (opcode == kCallOpcode) return FarBranch::kCall;
  if (opcode == kJumpOpcode) return FarBranch::kJump;
  if ((opcode & kWithoutCondition) == kConditionalJumpOpcode &&
      ReadCode<std::uint8_t>(field - 2) == kTwoByteOpcodeEscape) {
    return FarBranch::kConditionalJump;
  }
  return std::nullopt;
}

template <typename Visit>
void FindFarBranches(AddressRange code, Visit visit) {
  constexpr std::size_t kLongestOpcode = 2;
  constexpr std::size_t kFieldBytes = sizeof(std::int32_t);
  for (Address field = code.start + kLongestOpcode; field + kFieldBytes <= code.end; ++field) {
    if (const std::optional<FarBranch> kind = FarBranchBefore(field)) {
      visit(*kind, field, field + kFieldBytes + ReadCode<std::int32_t>(field));
    }
  }
}

}  // namespace sampler::runtime
