#include "runtime/arch/x86_64/raw_instruction.h"

#include <algorithm>
#include <array>
#include <climits>
#include <string_view>

namespace sampler::runtime {
namespace {

// What follows each opcode, sixteen to a row:
//   .  nothing        b  1 byte      z  2 or 4 bytes    w  2 bytes   v  2, 4 or 8    q  8 bytes
//   m  ModRM          B  ModRM, b    Z  ModRM, z        g  ModRM, and b or z if it is a `test`
//   p  an opcode: this is a prefix   x  it is invalid, or has a case of its own
// clang-format off
constexpr std::string_view kOneByteForms =
    "mmmmbzxxmmmmbzxx" "mmmmbzxxmmmmbzxx" "mmmmbzpxmmmmbzpx" "mmmmbzpxmmmmbzpx"
    "pppppppppppppppp" "................" "xxxmppppzZbB...." "bbbbbbbbbbbbbbbb"
    "BZxBmmmmmmmmmmmm" "..........x....." "qqqq....bz......" "bbbbbbbbvvvvvvvv"
    "BBw.xxBZx.w..bx." "mmmmxxx.mmmmmmmm" "bbbbbbbbzzxb...." "p.pp..gg......mm";
constexpr std::string_view kTwoByteForms =
    "mmmmx.....x.xm.B" "mmmmmmmmmmmmmmmm" "mmmmxxxxmmmmmmmm" "......x.xxxxxxxx"
    "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "BBBBmmm.mmmmmmmm"
    "zzzzzzzzzzzzzzzz" "mmmmmmmmmmmmmmmm" "...mBmxx...mBmmm" "mmmmmmmmmmBmmmmm"
    "mmBmBBBm........" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm";
// clang-format on

constexpr std::array kRegisterByEncoding = {kRax, kRcx, kRdx, kRbx, kRsp, kRbp, kRsi, kRdi,
                                            kR8,  kR9,  kR10, kR11, kR12, kR13, kR14, kR15};

enum Byte : std::uint8_t {
  kEscape = 0x0f,
  kEscapeToMap2 = 0x38,
  kEscapeToMap3 = 0x3a,
  kRex = 0x40,
  kEvex = 0x62,
  kShortOperands = 0x66,
  kXopOrPop = 0x8f,
  kLongVex = 0xc4,
  kShortVex = 0xc5,
  kByteTestGroup = 0xf6,
};
enum RexBit : unsigned { kRexBase = 1, kRexIndex = 2, kRexRegister = 4, kRexWide = 8 };

class Splitter {
 public:
  explicit Splitter(std::span<const std::uint8_t> code) : code_(code) {}

  std::optional<RawInstruction> Run() {
    std::uint8_t first = Take();
    for (; kOneByteForms[first] == 'p'; first = Take()) {
      rex_ = (first & ~0xfU) == kRex ? first : 0;
      has_short_operands_ |= first == kShortOperands;
    }
    result_.is_wide = (rex_ & kRexWide) != 0;
    result_.reg = Named(first, kRexBase);
    const char form = TakeOpcode(first);
    if (form == 'x') return std::nullopt;
    if (form == 'm' || form == 'B' || form == 'Z' || form == 'g') TakeModRm();
    result_.immediate = TakeNumber(ImmediateBytes(form));
    if (result_.length > std::min(code_.size(), kLongestInstruction)) return std::nullopt;
    return result_;
  }

 private:
  std::uint8_t Peek() const { return result_.length < code_.size() ? code_[result_.length] : 0; }

  std::uint8_t Take() {
    const std::uint8_t byte = Peek();
    ++result_.length;
    return byte;
  }

  std::int32_t TakeNumber(std::size_t bytes) {
    if (bytes == 1) return static_cast<std::int8_t>(Take());
    std::uint64_t number = 0;
    for (std::size_t i = 0; i < bytes; ++i) number |= std::uint64_t{Take()} << (i * CHAR_BIT);
    return static_cast<std::int32_t>(number);
  }

  Register Named(unsigned field, RexBit high_bit) const {
    return kRegisterByEncoding[field % 8 + ((rex_ & high_bit) != 0 ? 8 : 0)];
  }

  // Returns the form.
  char TakeOpcode(std::uint8_t first) {
    constexpr unsigned kVexMaps = 32;
    constexpr unsigned kEvexMaps = 8;
    constexpr unsigned kFirstXopMap = 8;
    result_.opcode = RawInstruction::kOther;
    if (first == kShortVex) return TakeVectorOpcode(1, 1);
    if (first == kEvex) return TakeVectorOpcode(Peek() % kEvexMaps, 3);
    if (first == kLongVex || (first == kXopOrPop && Peek() % kVexMaps >= kFirstXopMap))
      return TakeVectorOpcode(Peek() % kVexMaps, 2);
    if (first != kEscape) return kOneByteForms[result_.opcode = first];
    const std::uint8_t second = Take();
    if (second == kEscapeToMap2) return TakeVectorOpcode(2, 0);
    if (second == kEscapeToMap3) return TakeVectorOpcode(3, 0);
    result_.opcode = RawInstruction::kTwoBytes + second;
    return kTwoByteForms[second];
  }

  char TakeVectorOpcode(unsigned map, std::size_t prefix_bytes) {
    constexpr std::string_view kFormsOfMaps = "x.mBxmmxBmZ";
    result_.length += prefix_bytes;
    const std::uint8_t opcode = Take();
    if (map == 1) return kTwoByteForms[opcode];
    return map < kFormsOfMaps.size() ? kFormsOfMaps[map] : 'x';
  }

  void TakeModRm() {
    enum Mode { kNoOffset, kByteOffset, kLongOffset, kDirect };
    constexpr unsigned kSibFollows = 4;
    constexpr unsigned kNoBaseRegister = 5;
    const unsigned modrm = Take();
    const unsigned mode = modrm / 64;
    result_.extension = modrm / 8 % 8;
    result_.reg = Named(result_.extension, kRexRegister);
    const bool has_sib = mode != kDirect && modrm % 8 == kSibFollows;
    const unsigned sib = has_sib ? Take() : modrm;
    result_.base = Named(sib, kRexBase);
    if (mode == kDirect) {
      result_.operand = RawInstruction::kRegister;
    } else if (mode == kNoOffset && sib % 8 == kNoBaseRegister) {
      result_.operand = has_sib ? RawInstruction::kOtherMemory : RawInstruction::kNearCode;
      result_.offset = TakeNumber(sizeof(std::int32_t));
    } else {
      const bool has_index = has_sib && Named(sib / 8, kRexIndex) != kRsp;
      result_.operand = has_index ? RawInstruction::kOtherMemory : RawInstruction::kBasePlusOffset;
      result_.offset = TakeNumber(mode == kLongOffset ? sizeof(std::int32_t) : mode);
    }
  }

  std::size_t ImmediateBytes(char form) const {
    const std::size_t usual = has_short_operands_ && !result_.is_wide ? 2 : 4;
    switch (form) {
      case 'b':
      case 'B':
        return 1;
      case 'w':
        return 2;
      case 'z':
      case 'Z':
        return usual;
      case 'v':
        return result_.is_wide ? kWordBytes : usual;
      case 'q':
        return kWordBytes;
      case 'g':
        if (result_.extension > 1) return 0;
        return result_.opcode == kByteTestGroup ? 1 : usual;
      default:
        return 0;
    }
  }

  std::span<const std::uint8_t> code_;
  RawInstruction result_;
  unsigned rex_ = 0;
  bool has_short_operands_ = false;
};

}  // namespace

std::optional<RawInstruction> SplitInstruction(std::span<const std::uint8_t> code) {
  return Splitter(code).Run();
}

}  // namespace sampler::runtime
