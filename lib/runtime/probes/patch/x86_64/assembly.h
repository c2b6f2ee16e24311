// Writes the x86-64 instructions that hold a distance.
#pragma once

#include "runtime/probes/patch/code_buffer.h"

namespace sampler::runtime {

inline constexpr std::uint8_t kCallOpcode = 0xe8;
inline constexpr std::uint8_t kJumpOpcode = 0xe9;
inline constexpr std::uint8_t kShortJumpOpcode = 0xeb;
inline constexpr std::uint8_t kTwoByteOpcodeEscape = 0x0f;
inline constexpr std::uint8_t kConditionalJumpOpcode = 0x80;  // After the escape; plus a condition.
inline constexpr std::size_t kShortJumpBytes = 2;

inline void SetDisplacement(Address field, Address origin, Address target, CodeBuffer& code) {
  const auto distance = static_cast<std::int64_t>(target - origin);
  const auto displacement = static_cast<std::int32_t>(distance);
  code.RequireReach(displacement == distance);
  std::memcpy(&code.At(field), &displacement, sizeof displacement);
}

// Adds the displacement that ends an instruction.
inline void AddDisplacement(Address target, CodeBuffer& code) {
  code.AddValue<std::int32_t>(0);
  SetDisplacement(code.end() - sizeof(std::int32_t), code.end(), target, code);
}

inline void AddJump(Address target, CodeBuffer& code) {
  code.Add({kJumpOpcode});
  AddDisplacement(target, code);
}

// Reaches any address, and changes no register.
inline void AddFarJump(Address target, CodeBuffer& code) {
  code.Add({0xff, 0x25, 0, 0, 0, 0});  // jmp *0(%rip)
  code.AddValue(target);
}

}  // namespace sampler::runtime
