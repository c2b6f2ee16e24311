#include "analysis/symbolize/disassemble.h"

#include <algorithm>
#include <map>

#include "analysis/symbolize/instruction_decoders.h"
#include "analysis/symbolize/module_files.h"
#include "base/function_name.h"
#include "elf/demangle.h"
#include "elf/symbol_lookup.h"

namespace sampler {
namespace {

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

  const absl::StatusOr<InstructionDecoder> decode = DecoderFor(files.binary()->tables());
  if (!decode.ok()) return decode.status();
  std::vector<Instruction> instructions;
  std::uint64_t offset = 0;
  for (const auto& [start, extent] : extents) {
    offset = std::max(offset, start);
    std::string_view code = files.binary()->CodeAt(offset);
    while (offset < extent.end && !code.empty()) {
      Instruction& instruction = instructions.emplace_back((*decode)(code, offset));
      instruction.function = extent.function;
      offset += instruction.size;
      code.remove_prefix(std::min(instruction.size, code.size()));
    }
  }
  AddInstructionNames(*files.Symbols(), instructions);
  if (DebugInfo* debug = files.Debug()) AddInstructionLines(*debug, instructions);
  return instructions;
}

}  // namespace sampler
