// The instructions that save and restore registers, or move the stack pointer. Signal-safe.
#pragma once

#include "runtime/arch/aarch64/instruction_at.h"

namespace sampler::runtime {

// A load or store at a constant distance from rn.
struct MemoryAccess {
  enum Indexing { kOffset, kBefore, kAfter };  // Whether rn moves too, and when.

  bool loads = false;
  bool is_pair = false;
  bool is_general = false;  // Not of vector registers.
  bool is_of_words = false;
  Indexing indexing = kOffset;
  std::int64_t offset = 0;
};

// Bit 0 says that the base moves, and bit 1 that it does so first.
inline MemoryAccess::Indexing IndexingOf(unsigned bits) {
  if (bits % 2 == 0) return MemoryAccess::kOffset;
  return bits == 1 ? MemoryAccess::kAfter : MemoryAccess::kBefore;
}

inline std::optional<MemoryAccess> MemoryAccessOf(A64 instruction) {
  const bool is_general = instruction.Field(26, 1) == 0;
  const unsigned size = instruction.Field(30, 2);
  if (instruction.Matches(0x3a000000, 0x28000000)) {  // ldp and stp
    const unsigned scale = 2 + (is_general ? size / 2 : size);
    return MemoryAccess{.loads = instruction.Field(22, 1) != 0,
                        .is_pair = true,
                        .is_general = is_general,
                        .is_of_words = size == 2,
                        .indexing = IndexingOf(instruction.Field(23, 2)),
                        .offset = instruction.SignedField(15, 7) * (1 << scale)};
  }
  MemoryAccess access{
      .loads = instruction.Field(22, 2) != 0, .is_general = is_general, .is_of_words = size == 3};
  if (instruction.Matches(0x3b000000, 0x39000000)) {  // ldr and str, at a scaled offset
    access.offset = instruction.Field(10, 12) << size;
    return access;
  }
  if (!instruction.Matches(0x3b200000, 0x38000000)) return std::nullopt;
  access.indexing = IndexingOf(instruction.Field(10, 2));
  access.offset = instruction.SignedField(12, 9);
  return access;
}

// Whether it computes into rd, where number 31 is the stack pointer.
inline bool MayComputeSp(A64 instruction) {
  const bool sets_flags = instruction.Field(29, 1) != 0;
  const bool is_logical_with_constant = instruction.Matches(0x1f800000, 0x12000000);
  if (is_logical_with_constant) return instruction.Field(29, 2) != 3;
  const bool is_sum_with_extension = instruction.Matches(0x1fe00000, 0x0b200000);
  const bool is_addvl = instruction.Matches(0xffa0f800, 0x04205000);
  return is_addvl || (is_sum_with_extension && !sets_flags);
}

}  // namespace sampler::runtime
