#include "elf/symbol_lookup.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/function_name.h"
#include "elf/demangle.h"
#include "elf/plt.h"
#include "elf/unsized_code.h"

namespace sampler::elf {
namespace {

constexpr std::size_t kMostAliases = 16;

struct NamedSymbol : Symbol {
  std::string name;

  // Of aliases, people know the plain one: "read", not "__libc_read"; "free", not "cfree".
  auto Rank() const {
    return std::tuple(binding == STB_LOCAL, name.find_first_not_of('_'), name.size(),
                      std::string_view(name));
  }
};

// Libraries in C give one function several names on purpose: weak or reserved ones, and those of
// old versions. Any other name is that of a function which a compiler or linker has merged.
bool IsSynonym(const ElfFile& file, const NamedSymbol& symbol, const NamedSymbol& best) {
  if (Demangle(symbol.name, kLongestSymbolOnSmallStack) != symbol.name) return false;
  const bool is_versioned = file.FindSection(SHT_GNU_verdef) != nullptr;
  return symbol.name.starts_with('_') || symbol.binding == STB_WEAK || best.binding == STB_WEAK ||
         is_versioned;
}

// The symbols all start at one address.
Owner OwnerAmong(const ElfFile& file, std::vector<NamedSymbol>& symbols) {
  std::ranges::sort(symbols, {}, &NamedSymbol::Rank);
  const NamedSymbol& best = symbols.front();
  Owner owner{best.extent.start, best.name};
  if (symbols.size() == 1) return owner;
  // A constructor has two symbols with one name.
  std::set<std::string> names;
  for (const NamedSymbol& symbol : symbols) {
    const std::string name = Demangle(symbol.name, kLongestSymbolOnSmallStack);
    const bool is_new = names.emplace(base::WithoutCloneSuffix(name)).second;
    if (is_new && &symbol != &best && !IsSynonym(file, symbol, best)) {
      owner.aliases.push_back(symbol.name);
    }
    if (owner.aliases.size() == kMostAliases) break;
  }
  return owner;
}

// Where extents overlap, the last call decides.
void Assign(const Owner& owner, Extent extent, std::span<const std::uint64_t> addresses,
            std::vector<Owner>& owners) {
  auto address = std::ranges::lower_bound(addresses, extent.start);
  for (; address != addresses.end() && extent.Contains(*address); ++address) {
    owners[address - addresses.begin()] = owner;
  }
}

// A symbol without a size covers only its own address.
std::vector<Owner> FindOwners(const ElfFile& file, std::span<const std::uint64_t> addresses,
                              bool (*is_wanted)(const Symbol&)) {
  std::map<std::uint64_t, std::vector<NamedSymbol>> by_start;
  file.ForEachSymbol([&](Symbol symbol) {
    if (!is_wanted(symbol)) return;
    symbol.extent.size = std::max<std::uint64_t>(symbol.extent.size, 1);
    const auto address = std::ranges::lower_bound(addresses, symbol.extent.start);
    if (address == addresses.end() || !symbol.extent.Contains(*address)) return;
    by_start[symbol.extent.start].push_back({symbol, file.NameOf(symbol)});
  });

  std::vector<Owner> owners;
  for (const std::uint64_t address : addresses) owners.push_back({.start = address});
  for (auto& [start, symbols] : by_start) {
    Extent extent{.start = start};
    for (const Symbol& symbol : symbols) extent.size = std::max(extent.size, symbol.extent.size);
    Assign(OwnerAmong(file, symbols), extent, addresses, owners);
  }
  return owners;
}

bool IsSizedCode(const Symbol& symbol) {
  return (symbol.type == STT_FUNC || symbol.type == STT_NOTYPE) && symbol.extent.size > 0;
}

std::vector<std::uint64_t> WithoutSymbol(std::span<const std::uint64_t> addresses,
                                         const std::vector<Owner>& owners) {
  std::vector<std::uint64_t> rest;
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    if (owners[i].symbol.empty()) rest.push_back(addresses[i]);
  }
  return rest;
}

}  // namespace

std::vector<Owner> FindFunctions(const ElfFile& file, std::span<const std::uint64_t> addresses) {
  std::vector<Owner> owners = FindOwners(file, addresses, IsSizedCode);
  for (const PltStub& stub : FindPltStubs(file, WithoutSymbol(addresses, owners))) {
    Assign({stub.extent.start, stub.symbol}, stub.extent, addresses, owners);
  }
  const std::vector<std::uint64_t> rest = WithoutSymbol(addresses, owners);
  if (rest.empty()) return owners;
  std::vector<Owner> unsized = FindUnsizedFunctions(file, rest);
  auto next = unsized.begin();
  for (Owner& owner : owners) {
    if (owner.symbol.empty()) owner = std::move(*next++);
  }
  return owners;
}

std::vector<Owner> FindVariables(const ElfFile& file, std::span<const std::uint64_t> addresses) {
  return FindOwners(file, addresses,
                    [](const Symbol& symbol) { return symbol.type == STT_OBJECT; });
}

}  // namespace sampler::elf
