#include "analysis/symbolize/code_references.h"

#include <array>
#include <cstring>

#include "elf/a64.h"

namespace sampler {
namespace {

// call, jmp and lea, which count from their end, and mov of a constant.
void FindX86References(std::string_view code, std::uint64_t start, const ReferenceVisitor& visit) {
  std::int32_t operand = 0;
  for (std::size_t i = 2; i + sizeof operand <= code.size(); ++i) {
    const auto opcode = static_cast<std::uint8_t>(code[i - 1]);
    const bool is_relative = opcode == 0xe8 || opcode == 0xe9 || code[i - 2] == '\x8d';
    const bool is_constant = opcode >= 0xb8 && opcode <= 0xbf;
    if (!is_relative && !is_constant) continue;
    std::memcpy(&operand, &code[i], sizeof operand);
    visit(start + i, (is_relative ? start + i + sizeof operand : 0) + operand);
  }
}

// bl, b and adr, and the add that completes an adrp.
void FindA64References(std::string_view code, std::uint64_t start, const ReferenceVisitor& visit) {
  std::array<std::uint64_t, 32> page_in_register{};
  std::uint32_t word = 0;
  for (std::size_t i = 0; i + sizeof word <= code.size(); i += sizeof word) {
    std::memcpy(&word, &code[i], sizeof word);
    const elf::A64 instruction(word, start + i);
    const std::uint64_t named = instruction.NamedAddress().value_or(0);
    if (instruction.IsAdrp()) page_in_register[instruction.rd()] = named;
    if (instruction.IsAdr()) visit(start + i, named);
    if (instruction.IsB() || instruction.IsBl()) visit(start + i, instruction.Target().value_or(0));
    if (const auto addend = instruction.Addend())
      visit(start + i, page_in_register[instruction.rn()] + *addend);
  }
}

}  // namespace

void ForEachPossibleReference(const elf::ElfFile& file, std::string_view code, std::uint64_t start,
                              const ReferenceVisitor& visit) {
  (file.is_aarch64() ? FindA64References : FindX86References)(code, start, visit);
}

}  // namespace sampler
