#include "analysis/symbolize/disassemble.h"

#ifdef SAMPLER_HAS_ZYDIS

#include <Zydis/Zydis.h>

#include <algorithm>
#include <array>
#include <map>

#include "analysis/symbolize/module_files.h"
#include "base/function_name.h"
#include "elf/demangle.h"
#include "elf/symbol_lookup.h"

namespace sampler {
namespace {

constexpr std::size_t kLongestInstructionText = 256;

class InstructionDecoder {
 public:
  InstructionDecoder() {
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

  Instruction Decode(std::string_view code, std::uint64_t offset) {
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

// Names the function of each instruction, and that of each call or jump to a function's start.
void AddInstructionNames(const BinaryFile& symbols, std::vector<Instruction>& instructions) {
  std::vector<std::uint64_t> offsets;
  for (const Instruction& instruction : instructions) {
    offsets.insert(offsets.end(), {instruction.offset, instruction.target});
  }
  std::ranges::sort(offsets);
  const std::vector<elf::Owner> owners = elf::FindFunctions(symbols.tables(), offsets);
  const auto owner_of = [&](std::uint64_t offset) -> const elf::Owner& {
    return owners[std::ranges::lower_bound(offsets, offset) - offsets.begin()];
  };
  for (Instruction& instruction : instructions) {
    const std::string& own = owner_of(instruction.offset).symbol;
    if (!own.empty()) instruction.function = elf::Demangle(own);
    const elf::Owner& target = owner_of(instruction.target);
    if (instruction.target == 0 || target.start != instruction.target || target.symbol.empty())
      continue;
    instruction.text += " <" + base::PlainName(elf::Demangle(target.symbol)) + ">";
  }
}

void AddInstructionLines(DebugInfo& debug, std::vector<Instruction>& instructions) {
  std::vector<std::uint64_t> offsets;
  offsets.reserve(instructions.size());
  for (const Instruction& instruction : instructions) offsets.push_back(instruction.offset);
  const std::vector<InlineChain> chains = debug.Resolve(offsets);
  for (std::size_t index = 0; index < chains.size(); ++index) {
    if (chains[index].empty() || chains[index].back().file == nullptr) continue;
    instructions[index].file = *chains[index].back().file;
    instructions[index].line = chains[index].back().line;
  }
}

}  // namespace

absl::StatusOr<std::vector<Instruction>> Disassemble(Symbolizer& symbolizer, const Profile& profile,
                                                     Ref<Module> module,
                                                     const std::vector<Index>& locations) {
  ModuleFiles& files = symbolizer.FilesOf(profile, profile.modules[module]);
  if (files.binary() == nullptr) {
    return Error("the build of ", profile.modules[module].name, " that ran was not found; ",
                 "--debug-dir can name a folder that holds it");
  }
  struct Extent {
    std::uint64_t end = 0;
    std::string function;
  };
  std::map<std::uint64_t, Extent> extents;  // By their start.
  for (const Index index : locations) {
    const Location& location = profile.locations[index];
    const Function& function = profile.functions[location.function];
    if (const auto bounds = files.binary()->tables().FunctionAround(location.offset)) {
      extents[bounds->start] = {bounds->start + bounds->size, function.name};
    } else if (!location.inlined) {
      Extent& extent = extents[function.offset];
      extent = {std::max(extent.end, location.offset + 1), function.name};
    }
  }

  InstructionDecoder decoder;
  std::vector<Instruction> instructions;
  std::uint64_t offset = 0;
  for (const auto& [start, extent] : extents) {
    offset = std::max(offset, start);
    std::string_view code = files.binary()->CodeAt(offset);
    while (offset < extent.end && !code.empty()) {
      Instruction& instruction = instructions.emplace_back(decoder.Decode(code, offset));
      instruction.function = extent.function;
      offset += instruction.size;
      code.remove_prefix(instruction.size);
    }
  }
  AddInstructionNames(*files.Symbols(), instructions);
  if (DebugInfo* debug = files.Debug()) AddInstructionLines(*debug, instructions);
  return instructions;
}

}  // namespace sampler

#else

absl::StatusOr<std::vector<sampler::Instruction>> sampler::Disassemble(
    Symbolizer& /*symbolizer*/, const Profile& /*profile*/, Index /*module*/,
    const std::vector<Index>& /*locations*/) {
  return Error("this sampler was built without Zydis, which --asm needs");
}

#endif
