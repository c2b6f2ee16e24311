#include "analysis/symbolize/debug_info.h"

#include <dwarf.h>

#include <algorithm>
#include <optional>

namespace sampler {
namespace {

// Real code nests a few hundred scopes at most. The limit keeps a damaged file off our stack.
constexpr int kDeepestScope = 2000;

// The positions in `offsets` that lie in the code of `die`.
std::vector<std::size_t> OffsetsIn(Dwarf_Die& die, std::span<const std::uint64_t> offsets) {
  std::vector<std::size_t> positions;
  Dwarf_Addr base = 0;
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  for (std::ptrdiff_t next = 0; (next = dwarf_ranges(&die, next, &base, &start, &end)) > 0;) {
    // The linker moves the ranges of code that it discarded to 0 or 1.
    if (start <= 1) continue;
    auto offset = std::ranges::lower_bound(offsets, start);
    for (; offset != offsets.end() && *offset < end; ++offset) {
      positions.push_back(offset - offsets.begin());
    }
  }
  return positions;
}

std::optional<Dwarf_Word> NumberAttribute(Dwarf_Die& die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  if (dwarf_formudata(dwarf_attr(&die, name, &attribute), &value) != 0) return std::nullopt;
  return value;
}

// Builds the chains of one compilation unit.
class UnitReader {
 public:
  UnitReader(Dwarf_Die unit, DwarfNames& names, std::span<const std::uint64_t> offsets,
             std::vector<InlineChain>& chains)
      : unit_(unit), names_(names), offsets_(offsets), chains_(chains) {
    if (dwarf_getsrcfiles(&unit_, &files_, nullptr) != 0) files_ = nullptr;
  }

  void ReadFunctions(Dwarf_Die& scope, int depth = 0) {
    Dwarf_Die die;
    if (depth > kDeepestScope || dwarf_child(&scope, &die) != 0) return;
    do {
      const int tag = dwarf_tag(&die);
      if (tag == DW_TAG_subprogram) {
        for (const std::size_t position : OffsetsIn(die, offsets_)) {
          chains_[position] = {{.function = &names_.FunctionOf(die)}};
        }
      } else if (tag == DW_TAG_inlined_subroutine && !AddInlinedCall(die)) {
        continue;
      }
      // A function without any of the offsets may still hold a lambda that has some.
      ReadFunctions(die, depth + 1);
    } while (dwarf_siblingof(&die, &die) == 0);
  }

  void ReadInnermostLine(std::size_t position) {
    Dwarf_Line* line = dwarf_getsrc_die(&unit_, offsets_[position]);
    if (line == nullptr) return;
    InlineChain& chain = chains_[position];
    if (chain.empty()) chain.emplace_back();
    chain.back().file = names_.PathOf(unit_, dwarf_linesrc(line, nullptr, nullptr));
    dwarf_lineno(line, &chain.back().line);
  }

 private:
  bool AddInlinedCall(Dwarf_Die& die) {
    const std::vector<std::size_t> positions = OffsetsIn(die, offsets_);
    for (const std::size_t position : positions) {
      InlineChain& chain = chains_[position];
      if (chain.empty()) continue;
      if (const std::optional<Dwarf_Word> file = NumberAttribute(die, DW_AT_call_file)) {
        chain.back().file = names_.PathOf(unit_, dwarf_filesrc(files_, *file, nullptr, nullptr));
      }
      chain.back().line = static_cast<int>(NumberAttribute(die, DW_AT_call_line).value_or(0));
      chain.push_back({.function = &names_.FunctionOf(die)});
    }
    return !positions.empty();
  }

  Dwarf_Die unit_;
  Dwarf_Files* files_ = nullptr;
  DwarfNames& names_;
  std::span<const std::uint64_t> offsets_;
  std::vector<InlineChain>& chains_;
};

// GCC may split a function in two and inline one part back. It then gives the function's own
// declaration as the place of the call.
bool IsRejoinedPart(Dwarf_Die& inlined) {
  int line = 0;
  int column = 0;
  return dwarf_decl_line(&inlined, &line) == 0 && dwarf_decl_column(&inlined, &column) == 0 &&
         NumberAttribute(inlined, DW_AT_call_line) == static_cast<Dwarf_Word>(line) &&
         NumberAttribute(inlined, DW_AT_call_column) == static_cast<Dwarf_Word>(column);
}

void FindInlined(Dwarf_Die& scope, DwarfNames& names, std::set<const DeclaredFunction*>& found,
                 int depth = 0) {
  Dwarf_Die die;
  if (depth > kDeepestScope || dwarf_child(&scope, &die) != 0) return;
  do {
    if (dwarf_tag(&die) == DW_TAG_inlined_subroutine && !IsRejoinedPart(die)) {
      found.insert(&names.FunctionOf(die));
    }
    FindInlined(die, names, found, depth + 1);
  } while (dwarf_siblingof(&die, &die) == 0);
}

}  // namespace

std::unique_ptr<DebugInfo> DebugInfo::Open(const BinaryFile& file) {
  Dwarf* dwarf = dwarf_begin_elf(file.handle(), DWARF_C_READ, nullptr);
  return std::unique_ptr<DebugInfo>(dwarf == nullptr ? nullptr : new DebugInfo(dwarf));
}

DebugInfo::~DebugInfo() { dwarf_end(dwarf_); }

std::vector<InlineChain> DebugInfo::Resolve(std::span<const std::uint64_t> offsets,
                                            const std::function<void(std::size_t)>& progress) {
  std::vector<InlineChain> chains(offsets.size());
  std::size_t done = 0;
  Dwarf_CU* next = nullptr;
  Dwarf_Die unit;
  // Each unit is asked for its ranges, since Clang writes no .debug_aranges.
  while (dwarf_get_units(dwarf_, next, &next, nullptr, nullptr, &unit, nullptr) == 0) {
    // Every unit that uses an inline function claims the one copy that the linker kept.
    std::vector<std::size_t> positions = OffsetsIn(unit, offsets);
    std::erase_if(positions, [&](std::size_t position) { return !chains[position].empty(); });
    if (positions.empty()) continue;
    std::ranges::sort(positions);
    std::vector<std::uint64_t> unit_offsets;
    unit_offsets.reserve(positions.size());
    for (const std::size_t position : positions) unit_offsets.push_back(offsets[position]);

    // With -gsplit-dwarf, the functions are in a .dwo file and only the lines are here.
    std::uint8_t type = 0;
    Dwarf_Die split_unit;
    dwarf_cu_info(next, nullptr, &type, nullptr, &split_unit, nullptr, nullptr, nullptr);
    const bool is_split = type == DW_UT_skeleton && split_unit.addr != nullptr;

    std::vector<InlineChain> unit_chains(positions.size());
    UnitReader reader(unit, names_, unit_offsets, unit_chains);
    reader.ReadFunctions(is_split ? split_unit : unit);
    for (std::size_t index = 0; index < positions.size(); ++index) {
      reader.ReadInnermostLine(index);
      chains[positions[index]] = std::move(unit_chains[index]);
    }
    done += positions.size();
    progress(std::min(done, offsets.size()));
  }
  return chains;
}

std::set<const DeclaredFunction*> DebugInfo::InlinedFunctions() {
  std::set<const DeclaredFunction*> found;
  Dwarf_CU* next = nullptr;
  std::uint8_t type = 0;
  Dwarf_Die unit;
  Dwarf_Die split_unit;
  while (dwarf_get_units(dwarf_, next, &next, nullptr, &type, &unit, &split_unit) == 0) {
    const bool is_split = type == DW_UT_skeleton && split_unit.addr != nullptr;
    FindInlined(is_split ? split_unit : unit, names_, found);
  }
  return found;
}

}  // namespace sampler
