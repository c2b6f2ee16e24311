// Writes the few aarch64 instructions that probes need.
#pragma once

#include <cstring>

#include "elf/a64.h"
#include "runtime/arch/registers.h"
#include "runtime/probes/patch/code_buffer.h"

namespace sampler::runtime {

using elf::A64;

inline constexpr std::uint32_t kBranchOpcode = 0x14000000;

// A stub keeps these while it uses them. Each takes this much stack.
inline constexpr std::size_t kPairBytes = 16;
inline constexpr std::uint32_t kPushX16AndX17 = 0xa9bf47f0;
inline constexpr std::uint32_t kPopX16AndX17 = 0xa8c147f0;
inline constexpr std::uint32_t kPushX14AndX15 = 0xa9bf3fee;
inline constexpr std::uint32_t kPopX14AndX15 = 0xa8c13fee;

inline A64 ReadA64(Address address) { return {ReadCode<std::uint32_t>(address), address}; }

inline void AddWords(std::initializer_list<std::uint32_t> words, CodeBuffer& code) {
  for (const std::uint32_t word : words) code.AddValue(word);
}

// Sets a signed field of the instruction at `address`.
inline void SetField(Address address, unsigned lowest, unsigned bits, std::int64_t value,
                     CodeBuffer& code) {
  code.RequireReach(value >> (bits - 1) == 0 || value >> (bits - 1) == -1);
  const std::uint32_t mask = ((1U << bits) - 1) << lowest;
  std::uint32_t word = 0;
  std::memcpy(&word, &code.At(address), sizeof word);
  word = (word & ~mask) | (static_cast<std::uint32_t>(value) << lowest & mask);
  std::memcpy(&code.At(address), &word, sizeof word);
}

// For any direct branch, and for adr.
inline void SetTarget(Address address, Address target, CodeBuffer& code) {
  const A64 branch(ReadCode<std::uint32_t>(AddressOf(&code.At(address))), address);
  const auto words =
      static_cast<std::int64_t>(target - address) / static_cast<std::int64_t>(A64::kBytes);
  if (branch.IsB()) return SetField(address, 0, 26, words, code);
  SetField(address, 5, branch.IsTbz() ? 14 : 19, words, code);
}

// Adds an instruction for SetTarget to complete, and returns its address.
inline Address AddOpenBranch(std::uint32_t word, CodeBuffer& code) {
  code.AddValue(word);
  return code.end() - A64::kBytes;
}

inline void AddJump(Address target, CodeBuffer& code) {
  SetTarget(AddOpenBranch(kBranchOpcode, code), target, code);
}

// movz, and a movk for each further 16 bits that aren't 0.
inline void AddConstant(unsigned result, std::uint64_t value, CodeBuffer& code) {
  constexpr unsigned kPartBits = 16;
  for (unsigned part = 0; part < 4; ++part) {
    const auto bits = static_cast<std::uint16_t>(value >> (part * kPartBits));
    const std::uint32_t opcode = part == 0 ? 0xd2800000 : 0xf2800000;
    if (part == 0 || bits != 0)
      code.AddValue<std::uint32_t>(opcode | part << 21U | bits << 5U | result);
  }
}

// Reaches any address, and changes x16.
inline void AddFarJump(Address target, CodeBuffer& code) {
  AddConstant(kX16, target, code);
  code.AddValue<std::uint32_t>(0xd61f0200);  // br x16
}

}  // namespace sampler::runtime
