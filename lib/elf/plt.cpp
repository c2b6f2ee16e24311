#include "elf/plt.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <optional>
#include <string_view>

#include "elf/a64.h"

namespace sampler::elf {
namespace {

using StubsBySlot = std::multimap<std::uint64_t, Extent>;

bool HoldsStubs(const ElfFile& file, const Elf64_Shdr& section) {
  if (section.sh_type != SHT_PROGBITS || (section.sh_flags & SHF_EXECINSTR) == 0) return false;
  const std::string name = file.NameOf(section);
  return name == ".plt" || name == ".plt.sec" || name == ".plt.got" || name == ".iplt";
}

// The slot in the global offset table through which an x86-64 stub jumps.
std::optional<std::uint64_t> SlotOf(std::string_view code, std::uint64_t address) {
  constexpr std::string_view kEndBranch = "\xf3\x0f\x1e\xfa";
  constexpr std::string_view kMoldsMoveOfIndex = "\x41\xbb";
  constexpr std::string_view kJumpThroughSlot = "\xff\x25";
  std::int32_t distance = 0;
  std::size_t position = code.starts_with(kEndBranch) ? kEndBranch.size() : 0;
  const auto skip = [&](std::string_view opcode, std::size_t operand_bytes) {
    const std::size_t end = position + opcode.size() + operand_bytes;
    const bool is_there = end <= code.size() && code.substr(position).starts_with(opcode);
    if (is_there) position = end;
    return is_there;
  };
  skip(kMoldsMoveOfIndex, sizeof(std::int32_t));
  skip("\xf2", 0);  // bnd
  if (!skip(kJumpThroughSlot, sizeof distance)) return std::nullopt;
  std::memcpy(&distance, code.data() + position - sizeof distance, sizeof distance);
  return address + position + distance;
}

template <typename Add>
void FindX86Stubs(const ElfFile& file, const Elf64_Shdr& section, Add add) {
  constexpr std::uint64_t kShortStubBytes = 8;
  constexpr std::uint64_t kStubBytes = 16;
  const std::uint64_t size = section.sh_entsize == kShortStubBytes ? kShortStubBytes : kStubBytes;
  for (std::uint64_t position = 0; position < section.sh_size; position += size) {
    const std::vector<char> code = file.ReadArray<char>(section.sh_offset + position, size);
    if (code.empty()) break;
    const Extent stub{section.sh_addr + position, size};
    if (const auto slot = SlotOf({code.data(), code.size()}, stub.start)) add(*slot, stub);
  }
}

// They are longer with branch protection. Each ends with its jump.
template <typename Add>
void FindA64Stubs(const ElfFile& file, const Elf64_Shdr& section, Add add) {
  A64 previous(0, section.sh_addr - A64::kBytes);
  std::uint64_t start = section.sh_addr;
  std::optional<std::uint64_t> slot;
  file.ForEachEntry<std::uint32_t>(section, [&](std::uint32_t word) {
    const A64 instruction(word, previous.address() + A64::kBytes);
    const std::uint64_t end = instruction.address() + A64::kBytes;
    if (!slot) slot = previous.PltSlot(instruction);
    if (instruction.IsBr() && slot) add(*slot, Extent{start, end - start});
    if (instruction.IsBr() || word == A64::kNop) {
      start = end;
      slot.reset();
    }
    previous = instruction;
  });
}

template <typename IsWanted>
StubsBySlot FindSlots(const ElfFile& file, IsWanted is_wanted) {
  StubsBySlot stubs;
  const auto add = [&](std::uint64_t slot, Extent stub) {
    if (is_wanted(stub)) stubs.emplace(slot, stub);
  };
  for (const Elf64_Shdr& section : file.sections()) {
    if (!is_wanted(Extent{section.sh_addr, section.sh_size}) || !HoldsStubs(file, section))
      continue;
    if (file.is_aarch64()) {
      FindA64Stubs(file, section, add);
    } else {
      FindX86Stubs(file, section, add);
    }
  }
  return stubs;
}

// A file calls its own IFUNCs through slots that know only their resolvers. The shortest name wins.
std::map<std::uint64_t, std::string> NamesOfResolvers(const ElfFile& file) {
  std::map<std::uint64_t, std::string> names;
  file.ForEachSymbol([&](const Symbol& symbol) {
    if (symbol.type != STT_GNU_IFUNC) return;
    const std::string name = file.NameOf(symbol);
    std::string& known = names[symbol.extent.start];
    if (known.empty() || name.size() < known.size()) known = name;
  });
  return names;
}

std::vector<PltStub> NameStubs(const ElfFile& file, const StubsBySlot& slots) {
  std::vector<PltStub> stubs;
  std::optional<std::map<std::uint64_t, std::string>> resolvers;
  const auto target_of = [&](const Elf64_Rela& relocation, const Elf64_Shdr& symbols) {
    if (ELF64_R_TYPE(relocation.r_info) ==
        (file.is_aarch64() ? R_AARCH64_IRELATIVE : R_X86_64_IRELATIVE)) {
      if (!resolvers) resolvers = NamesOfResolvers(file);
      return (*resolvers)[relocation.r_addend];
    }
    const std::optional<Symbol> symbol = file.SymbolAt(symbols, ELF64_R_SYM(relocation.r_info));
    return symbol ? file.NameOf(*symbol) : "";
  };
  for (const Elf64_Shdr& section : file.sections()) {
    if (slots.empty() || section.sh_type != SHT_RELA || section.sh_link >= file.sections().size()) {
      continue;
    }
    file.ForEachEntry<Elf64_Rela>(section, [&](const Elf64_Rela& relocation) {
      for (auto [stub, end] = slots.equal_range(relocation.r_offset); stub != end; ++stub) {
        const std::string target = target_of(relocation, file.sections()[section.sh_link]);
        if (!target.empty()) stubs.push_back({stub->second, target + "@plt"});
      }
    });
  }
  return stubs;
}

}  // namespace

std::vector<PltStub> FindPltStubs(const ElfFile& file, std::span<const std::uint64_t> addresses) {
  const auto holds_any = [&](Extent extent) {
    const auto address = std::ranges::lower_bound(addresses, extent.start);
    return address != addresses.end() && extent.Contains(*address);
  };
  return NameStubs(file, FindSlots(file, holds_any));
}

std::vector<PltStub> ListPltStubs(const ElfFile& file) {
  return NameStubs(file, FindSlots(file, [](Extent) { return true; }));
}

}  // namespace sampler::elf
