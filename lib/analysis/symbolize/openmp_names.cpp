#include <absl/container/flat_hash_map.h>

#include <map>
#include <set>

#include "analysis/profile/frames.h"
#include "analysis/profile/references.h"
#include "analysis/profile/stacks.h"
#include "analysis/symbolize/code_references.h"
#include "analysis/symbolize/module_files.h"
#include "analysis/symbolize/openmp.h"
#include "analysis/symbolize/openmp_code.h"
#include "base/function_name.h"
#include "elf/demangle.h"
#include "elf/symbol_lookup.h"

namespace sampler {
namespace {

// Finds the function of a region whose symbol doesn't tell: the one that uses its address.
class RegionUsers {
 public:
  RegionUsers(const BinaryFile& binary, const BinaryFile& symbols) {
    std::set<std::uint64_t> regions;
    symbols.tables().ForEachSymbol([&](const elf::Symbol& symbol) {
      if (symbol.type == STT_FUNC && FindRegionMark(symbols.tables().NameOf(symbol)) == 0) {
        regions.insert(symbol.extent.start);
      }
    });
    std::map<std::uint64_t, std::uint64_t> region_by_use;
    for (const Elf64_Shdr& section : binary.tables().sections()) {
      if ((section.sh_flags & SHF_EXECINSTR) == 0 || regions.empty()) continue;
      ForEachPossibleReference(binary.tables(), binary.CodeAt(section.sh_addr), section.sh_addr,
                               [&](std::uint64_t use, std::uint64_t target) {
                                 if (regions.contains(target)) region_by_use[use] = target;
                               });
    }
    std::vector<std::uint64_t> uses;
    uses.reserve(region_by_use.size());
    for (const auto& [use, region] : region_by_use) uses.push_back(use);
    const std::vector<elf::Owner> owners = elf::FindFunctions(symbols.tables(), uses);
    for (std::size_t i = 0; i < uses.size(); ++i) users_.emplace(region_by_use[uses[i]], owners[i]);
  }

  // Empty unless there is just one, as there isn't if it was inlined in several places.
  std::string SymbolOfUser(std::uint64_t region, int depth = 0) const {
    constexpr int kDeepestNesting = 8;
    std::set<std::string> symbols;
    for (auto [user, end] = users_.equal_range(region); user != end && depth < kDeepestNesting;
         ++user) {
      const elf::Owner& owner = user->second;
      const std::size_t mark = FindRegionMark(owner.symbol);
      if (owner.start == region) continue;
      symbols.insert(mark == 0 ? SymbolOfUser(owner.start, depth + 1)
                               : owner.symbol.substr(0, mark));
    }
    return symbols.size() == 1 ? *symbols.begin() : "";
  }

 private:
  std::multimap<std::uint64_t, elf::Owner> users_;
};

// For each function, the one that it is to count as: itself, unless it is a region.
std::vector<Ref<Function>> OwnersOfRegions(Profile& profile) {
  using Key = std::pair<Index, std::string>;
  const auto key_of = [](const Function& function) {
    return Key(function.module, base::WithoutCloneSuffix(function.name));
  };
  absl::flat_hash_map<Key, std::vector<Index>> by_name;
  std::vector<Ref<Function>> owners;
  for (const Function& function : profile.functions) {
    if (!IsRegion(function)) by_name[key_of(function)].push_back(static_cast<Index>(owners.size()));
    owners.emplace_back(owners.size());
  }
  for (std::size_t index = 0; index < owners.size(); ++index) {
    const Function region = profile.functions[index];
    const std::size_t mark = FindRegionMark(region.symbol);
    if (mark == std::string::npos) continue;  // Also a region that found no name.
    std::vector<Index>& namesakes = by_name[key_of(region)];
    if (namesakes.empty()) {
      namesakes.push_back(static_cast<Index>(profile.functions.size()));
      Function& owner = profile.functions.emplace_back(region);
      owner.symbol = region.symbol.substr(0, mark);
      if (owner.symbol == owner.name) owner.symbol.clear();
    }
    // Of static functions with one name, the region's own lies next to it.
    owners[index] = std::ranges::min(namesakes, {}, [&](Index each) {
      const std::uint64_t offset = profile.functions[each].offset;
      return std::max(offset, region.offset) - std::min(offset, region.offset);
    });
    profile.functions[owners[index]].aliases.push_back(region.symbol);
  }
  return owners;
}

}  // namespace

void NameOpenMpRegions(Profile& profile, const std::function<ModuleFiles&(Ref<Module>)>& files_of) {
  std::map<Index, RegionUsers> users;
  const auto find_user = [&](const Function& region) -> std::string {
    if (region.module == kNone || region.offset == 0) return "";
    ModuleFiles& files = files_of(region.module);
    if (files.binary() == nullptr) return "";
    const auto entry = users.try_emplace(region.module, *files.binary(), *files.Symbols()).first;
    return entry->second.SymbolOfUser(region.offset);
  };
  for (Function& function : profile.functions) {
    const bool is_named_already = FindRegionMark(function.name) == std::string::npos;
    if (is_named_already || !IsRegion(function)) continue;
    const std::string symbol = SymbolOf(function);
    const std::size_t mark = FindRegionMark(symbol);
    const std::string owner = mark > 0 ? symbol.substr(0, mark) : find_user(function);
    if (owner.empty()) continue;
    function.name = base::WithoutCloneSuffix(elf::Demangle(owner));
    function.symbol = symbol;
  }
}

void JoinOpenMpRegions(Profile& profile) {
  if (std::ranges::none_of(profile.functions, IsRegion)) return;
  const std::vector<bool> is_region = RowsWhere(profile.functions, IsRegion);
  const std::vector<Ref<Function>> owners = OwnersOfRegions(profile);
  std::vector<bool> is_region_location;
  for (Location& location : profile.locations) {
    is_region_location.push_back(is_region[location.function]);
    location.function = owners[location.function];
  }

  const auto leaf = [&](Index stack) -> const Function& {
    return profile.functions[LeafFunction(profile, stack)];
  };
  // Parents come first, and so are joined by the time that their children look at them.
  for (Stack& stack : profile.stacks) {
    if (!is_region_location[stack.location]) continue;
    Location& location = profile.locations[stack.location];
    while (stack.parent != kNone && IsOpenMpRuntime(profile, leaf(stack.parent))) {
      stack.parent = profile.stacks[stack.parent].parent;
    }
    if (stack.parent == kNone) continue;
    // With -g, Clang inlines the body of a region into a second outlined function.
    const bool is_inner_body = location.inlined && IsRegion(profile.functions[location.function]);
    if (is_inner_body) location.function = LeafFunction(profile, stack.parent);
    if (LeafFunction(profile, stack.parent) != location.function) continue;
    location.inlined =
        location.inlined && !is_region_location[profile.stacks[stack.parent].location];
    stack.parent = profile.stacks[stack.parent].parent;
  }
  MergeEqualStacks(profile);
}

}  // namespace sampler
