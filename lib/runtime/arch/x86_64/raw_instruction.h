// Splits an x86-64 instruction into its parts. Zydis knows far more, but can't be loaded from a
// signal handler, and most hosts never need it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "runtime/arch/registers.h"

namespace sampler::runtime {

inline constexpr std::size_t kLongestInstruction = 15;
inline constexpr std::size_t kSyscallInstructionBytes = 2;

struct RawInstruction {
  // Where the operand of a ModRM byte is.
  enum Operand { kRegister, kBasePlusOffset, kNearCode, kOtherMemory };

  // Opcodes after 0F have this added. Those of later maps and of vector encodings are all kOther.
  static constexpr unsigned kTwoBytes = 0x0f00;
  static constexpr unsigned kOther = 0xffff;

  std::size_t length = 0;
  unsigned opcode = 0;
  bool is_wide = false;
  unsigned extension = 0;  // ModRM's register field, as part of the opcode.
  Register reg = kRax;     // The same as a register, or else the one in the opcode's low bits.
  Register base = kRax;
  Operand operand = kOtherMemory;
  std::int32_t offset = 0;
  std::int32_t immediate = 0;  // If it has 1 or 4 bytes.
};

// Empty if the bytes are no instruction, or only the start of one.
SAMPLER_SIGNAL_SAFE std::optional<RawInstruction> SplitInstruction(
    std::span<const std::uint8_t> code);

}  // namespace sampler::runtime
