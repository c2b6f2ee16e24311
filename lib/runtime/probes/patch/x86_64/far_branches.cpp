#include "runtime/probes/patch/far_branches.h"

#include <emmintrin.h>

#include <bit>
#include <optional>

#include "runtime/probes/patch/x86_64/assembly.h"

namespace sampler::runtime {
namespace {

constexpr std::uint8_t kWithoutCondition = 0xf0;

std::optional<FarBranch> FarBranchBefore(Address field) {
  const auto opcode = ReadCode<std::uint8_t>(field - 1);
  if (opcode == kCallOpcode) return FarBranch::kCall;
  if (opcode == kJumpOpcode) return FarBranch::kJump;
  if ((opcode & kWithoutCondition) == kConditionalJumpOpcode &&
      ReadCode<std::uint8_t>(field - 2) == kTwoByteOpcodeEscape) {
    return FarBranch::kConditionalJump;
  }
  return std::nullopt;
}

// A bit for each of the 16 places from `field` on, set if FarBranchBefore finds one there. Byte by
// byte, libc alone would take several milliseconds of each process's start.
unsigned FarBranchesBefore(Address field) {
  const auto load = [](Address address) {
    return _mm_loadu_si128(reinterpret_cast<const __m128i*>(address));
  };
  const auto where = [](__m128i bytes, std::uint8_t mask, std::uint8_t value) -> unsigned {
    const __m128i masked = _mm_and_si128(bytes, _mm_set1_epi8(static_cast<char>(mask)));
    return _mm_movemask_epi8(_mm_cmpeq_epi8(masked, _mm_set1_epi8(static_cast<char>(value))));
  };
  const __m128i opcodes = load(field - 1);
  return where(opcodes, UINT8_MAX, kCallOpcode) | where(opcodes, UINT8_MAX, kJumpOpcode) |
         (where(opcodes, kWithoutCondition, kConditionalJumpOpcode) &
          where(load(field - 2), UINT8_MAX, kTwoByteOpcodeEscape));
}

}  // namespace

void FindFarBranches(AddressRange code, const FarBranchVisitor& visit) {
  constexpr std::size_t kLongestOpcode = 2;
  constexpr std::size_t kFieldBytes = sizeof(std::int32_t);
  const auto consider = [&](Address field) {
    if (const std::optional<FarBranch> kind = FarBranchBefore(field)) {
      visit(*kind, field, field + kFieldBytes + ReadCode<std::int32_t>(field));
    }
  };
  Address field = code.start + kLongestOpcode;
  for (; field + sizeof(__m128i) + kFieldBytes <= code.end; field += sizeof(__m128i)) {
    for (unsigned places = FarBranchesBefore(field); places != 0; places &= places - 1) {
      consider(field + std::countr_zero(places));
    }
  }
  for (; field + kFieldBytes <= code.end; ++field) consider(field);
}

}  // namespace sampler::runtime
