#include "analysis/symbolize/instruction_decoders.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>

#include <array>
#include <cstring>
#include <memory>

#include "elf/a64.h"

#ifdef SAMPLER_HAS_ZYDIS
#include <Zydis/Zydis.h>
#endif
#ifdef SAMPLER_HAS_CAPSTONE
#include <capstone/capstone.h>
#endif

namespace sampler {
namespace {

#ifdef SAMPLER_HAS_ZYDIS

constexpr std::size_t kLongestInstructionText = 256;

class X86Decoder {
 public:
  X86Decoder() {
    ZydisDecoderInit(&decoder_, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    ZydisFormatterInit(&formatter_, ZYDIS_FORMATTER_STYLE_ATT);
    ZydisFormatterSetProperty(&formatter_, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
    ZydisFormatterSetProperty(&formatter_, ZYDIS_FORMATTER_PROP_FORCE_RELATIVE_RIPREL, ZYAN_TRUE);
    for (const ZydisFormatterProperty padding :
         {ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE, ZYDIS_FORMATTER_PROP_DISP_PADDING,
          ZYDIS_FORMATTER_PROP_IMM_PADDING}) {
      ZydisFormatterSetProperty(&formatter_, padding, ZYDIS_PADDING_DISABLED);
    }
  }

  Instruction operator()(std::string_view code, std::uint64_t offset) {
    ZydisDecodedInstruction decoded;
    std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands{};
    if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder_, code.data(), code.size(), &decoded,
                                           operands.data()))) {
      return {.offset = offset, .size = 1, .text = "(bad)"};
    }
    std::array<char, kLongestInstructionText> text{};
    ZydisFormatterFormatInstruction(&formatter_, &decoded, operands.data(),
                                    decoded.operand_count_visible, text.data(), text.size(), offset,
                                    nullptr);
    ZyanU64 target = 0;
    const bool is_direct_branch =
        operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE &&
        ZYAN_SUCCESS(ZydisCalcAbsoluteAddress(&decoded, operands.data(), offset, &target));
    return {.offset = offset,
            .size = decoded.length,
            .text = text.data(),
            .target = is_direct_branch ? target : 0};
  }

 private:
  ZydisDecoder decoder_{};
  ZydisFormatter formatter_{};
};

#endif
#ifdef SAMPLER_HAS_CAPSTONE

class A64Decoder {
 public:
  A64Decoder() { cs_open(CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN, capstone_.get()); }

  Instruction operator()(std::string_view code, std::uint64_t offset) const {
    std::uint32_t word = 0;
    std::memcpy(&word, code.data(), std::min(code.size(), sizeof word));
    // Capstone 4 knows none of the extensions, such as SVE.
    Instruction instruction{.offset = offset,
                            .size = sizeof word,
                            .text = absl::StrFormat(".inst 0x%08x", word),
                            .target = elf::A64(word, offset).Target().value_or(0)};
    cs_insn* decoded = nullptr;
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(&word);
    if (cs_disasm(*capstone_, bytes, sizeof word, offset, 1, &decoded) == 1) {
      instruction.text = absl::StrCat(decoded->mnemonic, " ", decoded->op_str);
      absl::StripTrailingAsciiWhitespace(&instruction.text);
      cs_free(decoded, 1);
    }
    return instruction;
  }

 private:
  std::shared_ptr<csh> capstone_{new csh{}, [](csh* handle) {
                                   cs_close(handle);
                                   delete handle;
                                 }};
};

#endif

}  // namespace

absl::StatusOr<InstructionDecoder> DecoderFor(const elf::ElfFile& file) {
#ifdef SAMPLER_HAS_ZYDIS
  if (!file.is_aarch64()) return InstructionDecoder(X86Decoder());
#endif
#ifdef SAMPLER_HAS_CAPSTONE
  if (file.is_aarch64()) return InstructionDecoder(A64Decoder());
#endif
  return Error("this sampler was built without ", file.is_aarch64() ? "Capstone" : "Zydis",
               ", which --asm needs for this CPU");
}

}  // namespace sampler
