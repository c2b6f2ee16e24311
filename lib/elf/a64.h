// The aarch64 instructions that lead somewhere, told by their bits. All of this is signal-safe.
#pragma once

#include <cstdint>
#include <optional>

namespace sampler::elf {

class A64 {
 public:
  static constexpr std::uint64_t kBytes = 4;
  static constexpr std::uint64_t kAdrpPageBytes = 4096;

  static constexpr std::uint32_t kNop = 0xd503201f;
  static constexpr std::uint32_t kSvc = 0xd4000001;
  static constexpr std::uint32_t kPaciasp = 0xd503233f;
  static constexpr std::uint32_t kPacibsp = 0xd503237f;
  static constexpr std::uint32_t kAutiasp = 0xd50323bf;
  static constexpr std::uint32_t kAutibsp = 0xd50323ff;
  static constexpr std::uint32_t kXpaclri = 0xd50320ff;

  constexpr A64(std::uint32_t word, std::uint64_t address) : word_(word), address_(address) {}

  constexpr std::uint32_t word() const { return word_; }
  constexpr std::uint64_t address() const { return address_; }

  // `count` bits from bit `lowest` up.
  constexpr unsigned Field(unsigned lowest, unsigned count) const {
    return word_ >> lowest & ((1U << count) - 1);
  }
  constexpr std::int64_t SignedField(unsigned lowest, unsigned count) const {
    const std::int64_t sign = std::int64_t{1} << (count - 1);
    return (Field(lowest, count) ^ sign) - sign;
  }
  constexpr bool Matches(std::uint32_t mask, std::uint32_t bits) const {
    return (word_ & mask) == bits;
  }

  // The usual places of registers: the result, the first operand or base, and the second operand.
  constexpr unsigned rd() const { return Field(0, 5); }
  constexpr unsigned rn() const { return Field(5, 5); }
  constexpr unsigned rm() const { return Field(16, 5); }

  constexpr bool IsB() const { return Matches(0xfc000000, 0x14000000); }
  constexpr bool IsBl() const { return Matches(0xfc000000, 0x94000000); }
  constexpr bool IsBCond() const { return Matches(0xff000000, 0x54000000); }
  constexpr bool IsCbz() const { return Matches(0x7e000000, 0x34000000); }  // Or cbnz.
  constexpr bool IsTbz() const { return Matches(0x7e000000, 0x36000000); }  // Or tbnz.
  constexpr bool IsConditional() const { return IsBCond() || IsCbz() || IsTbz(); }

  // These three take in their authenticating forms.
  constexpr bool IsBr() const { return Matches(0xfefff000, 0xd61f0000); }
  constexpr bool IsBlr() const { return Matches(0xfefff000, 0xd63f0000); }
  constexpr bool IsRet() const { return Matches(0xfffff000, 0xd65f0000); }

  constexpr bool IsBti() const { return Matches(0xffffff3f, 0xd503241f); }
  constexpr bool IsTrap() const {  // udf or brk.
    return Matches(0xffff0000, 0) || Matches(0xffe0001f, 0xd4200000);
  }
  constexpr bool IsAdr() const { return Matches(0x9f000000, 0x10000000); }
  constexpr bool IsAdrp() const { return Matches(0x9f000000, 0x90000000); }
  constexpr bool IsLiteralLoad() const { return Matches(0x3b000000, 0x18000000); }
  constexpr bool IsLoadOrStore() const { return Matches(0x0a000000, 0x08000000); }

  // Of 64 bits.
  constexpr bool IsMove() const { return Matches(0xffe0ffe0, 0xaa0003e0); }  // From rm.
  constexpr bool IsLoadAtOffset() const { return Matches(0xffc00000, 0xf9400000); }
  constexpr std::uint64_t LoadOffset() const { return Field(10, 12) * sizeof(std::uint64_t); }

  // What a 64-bit add or sub of a constant adds to rn. A move to or from sp adds 0.
  constexpr std::optional<std::int64_t> Addend() const {
    if (!Matches(0xbf800000, 0x91000000)) return std::nullopt;
    const std::int64_t amount = std::int64_t{Field(10, 12)} << (12 * Field(22, 1));
    return Field(30, 1) == 0 ? amount : -amount;
  }

  // What a move of up to 16 bits puts in rd.
  constexpr std::optional<unsigned> SmallConstant() const {
    return Matches(0x7fe00000, 0x52800000) ? std::optional(Field(5, 16)) : std::nullopt;
  }

  // Of a direct branch or call.
  constexpr std::optional<std::uint64_t> Target() const {
    if (IsB() || IsBl()) return WordsAway(SignedField(0, 26));
    if (IsTbz()) return WordsAway(SignedField(5, 14));
    if (IsConditional()) return WordsAway(SignedField(5, 19));
    return std::nullopt;
  }

  // What adr or adrp gives, or where a literal lies.
  constexpr std::optional<std::uint64_t> NamedAddress() const {
    if (IsLiteralLoad()) return WordsAway(SignedField(5, 19));
    const std::int64_t distance = SignedField(5, 19) * 4 + Field(29, 2);
    if (IsAdr()) return address_ + distance;
    if (IsAdrp()) return (address_ / kAdrpPageBytes + distance) * kAdrpPageBytes;
    return std::nullopt;
  }

  // The slot of the global offset table, if this and `next` begin a stub of a PLT.
  constexpr std::optional<std::uint64_t> PltSlot(A64 next) const {
    constexpr unsigned kX16 = 16;
    if (!IsAdrp() || rd() != kX16 || !next.IsLoadAtOffset() || next.rn() != kX16)
      return std::nullopt;
    return NamedAddress().value_or(0) + next.LoadOffset();
  }

 private:
  constexpr std::uint64_t WordsAway(std::int64_t words) const { return address_ + words * kBytes; }

  std::uint32_t word_;
  std::uint64_t address_;
};

}  // namespace sampler::elf
