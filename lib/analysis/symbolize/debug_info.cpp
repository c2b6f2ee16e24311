#include "analysis/symbolize/debug_info.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>

#include <algorithm>
#include <optional>

#include "analysis/symbolize/line_program.h"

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
    if (IsDiscarded(start)) continue;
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

  // The ranges inside a discarded function count from 0, and so may seem to be of live code.
  void ReadFunctions(Dwarf_Die& scope, bool in_wanted_function = false, int depth = 0) {
    Dwarf_Die die;
    if (depth > kDeepestScope || dwarf_child(&scope, &die) != 0) return;
    do {
      const int tag = dwarf_tag(&die);
      bool is_wanted = in_wanted_function;
      if (tag == DW_TAG_subprogram) {
        is_wanted = AddFunction(die);
      } else if (tag == DW_TAG_inlined_subroutine && !(is_wanted && AddInlinedCall(die))) {
        continue;
      }
      // A function without any of the offsets may still hold a lambda that has some.
      ReadFunctions(die, is_wanted, depth + 1);
    } while (dwarf_siblingof(&die, &die) == 0);
  }

  void ReadInnermostLines(std::string_view all_programs) {
    const std::optional<Dwarf_Word> start = NumberAttribute(unit_, DW_AT_stmt_list);
    if (!start || *start > all_programs.size()) return;
    const std::vector<LineOfCode> lines = FindLines(all_programs.substr(*start), offsets_);
    for (std::size_t position = 0; position < lines.size(); ++position) {
      if (!lines[position].found) continue;
      InlineChain& chain = chains_[position];
      if (chain.empty()) chain.emplace_back();
      chain.back().file = PathOf(lines[position].file);
      chain.back().line = lines[position].line;
    }
  }

 private:
  const std::string* PathOf(Dwarf_Word file) {
    return names_.PathOf(unit_, dwarf_filesrc(files_, file, nullptr, nullptr));
  }

  // Of functions that were merged, the first stands, as it does for the lines.
  bool AddFunction(Dwarf_Die& die) {
    bool is_added = false;
    for (const std::size_t position : OffsetsIn(die, offsets_)) {
      if (!chains_[position].empty()) continue;
      chains_[position] = {{.function = &names_.FunctionOf(die)}};
      is_added = true;
    }
    return is_added;
  }

  bool AddInlinedCall(Dwarf_Die& die) {
    const std::vector<std::size_t> positions = OffsetsIn(die, offsets_);
    for (const std::size_t position : positions) {
      InlineChain& chain = chains_[position];
      if (chain.empty()) continue;
      if (const std::optional<Dwarf_Word> file = NumberAttribute(die, DW_AT_call_file)) {
        chain.back().file = PathOf(*file);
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

absl::StatusOr<std::unique_ptr<DebugInfo>> DebugInfo::Open(BinaryFile& file) {
  if (!file.UnpackZstdSections()) return Error("a compressed section is damaged");
  if (file.HasSection(".debug_sup")) return Error("libdw can't follow its .debug_sup");
  Dwarf* dwarf = dwarf_begin_elf(file.handle(), DWARF_C_READ, nullptr);
  if (dwarf == nullptr) return Error("libdw says: ", dwarf_errmsg(-1));
  // By now libdw has unpacked the section.
  const char* lines = file.HasSection(".zdebug_line") ? ".zdebug_line" : ".debug_line";
  return std::unique_ptr<DebugInfo>(new DebugInfo(dwarf, file.SectionData(lines)));
}

DebugInfo::~DebugInfo() { dwarf_end(dwarf_); }

std::optional<DebugInfo::SharedPart> DebugInfo::NeededPart() const {
  const char* name = nullptr;
  const void* id = nullptr;
  const ssize_t id_bytes = dwelf_dwarf_gnu_debugaltlink(dwarf_, &name, &id);
  if (id_bytes <= 0) return std::nullopt;
  return SharedPart{name, elf::ToHex({static_cast<const unsigned char*>(id),
                                      static_cast<std::size_t>(id_bytes)})};
}

void DebugInfo::UsePart(std::unique_ptr<DebugInfo> part) {
  shared_part_ = std::move(part);
  dwarf_setalt(dwarf_, shared_part_->dwarf_);
}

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
    reader.ReadInnermostLines(line_programs_);
    lacks_split_units_ = lacks_split_units_ || (type == DW_UT_skeleton && !is_split);
    for (std::size_t index = 0; index < positions.size(); ++index) {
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
