#include "elf/symbol_lookup.h"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>

namespace sampler::elf {
namespace {

// Of aliases, people know the plain one: "read", not "__libc_read"; "free", not "cfree".
bool IsBetterSymbol(const ElfFile& file, const Symbol& candidate, const Symbol& current) {
  if (candidate.extent.start != current.extent.start) {
    return candidate.extent.start > current.extent.start;
  }
  const auto rank = [&](const Symbol& symbol) {
    std::string name = file.NameOf(symbol);
    const std::size_t underscores = name.find_first_not_of('_');
    const std::size_t length = name.size();
    return std::tuple(symbol.binding == STB_LOCAL, underscores, length, std::move(name));
  };
  return rank(candidate) < rank(current);
}

// A symbol without a size covers only its own address.
std::vector<Owner> FindOwners(const ElfFile& file, std::span<const std::uint64_t> addresses,
                              bool (*is_wanted)(const Symbol&)) {
  std::vector<std::optional<Symbol>> best(addresses.size());
  file.ForEachSymbol([&](const Symbol& symbol) {
    if (!is_wanted(symbol)) return;
    const Extent covered{symbol.extent.start, std::max<std::uint64_t>(symbol.extent.size, 1)};
    auto address = std::lower_bound(addresses.begin(), addresses.end(), covered.start);
    for (; address != addresses.end() && covered.Contains(*address); ++address) {
      std::optional<Symbol>& current = best[address - addresses.begin()];
      if (!current || IsBetterSymbol(file, symbol, *current)) current = symbol;
    }
  });

  std::vector<Owner> owners(addresses.size());
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    const std::optional<Symbol>& symbol = best[i];
    owners[i] =
        symbol ? Owner{symbol->extent.start, file.NameOf(*symbol)} : Owner{addresses[i], ""};
  }
  return owners;
}

bool IsFunction(const Symbol& symbol) {
  return symbol.type == STT_FUNC || (symbol.type == STT_NOTYPE && symbol.extent.size > 0);
}

// Hand-written assembly often has symbols without a size, which the unwind tables supply.
bool IsUnsizedCode(const Symbol& symbol) {
  return (symbol.type == STT_FUNC || symbol.type == STT_NOTYPE) && symbol.extent.size == 0;
}

}  // namespace

std::vector<Owner> FindFunctions(const ElfFile& file, std::span<const std::uint64_t> addresses) {
  std::vector<Owner> owners = FindOwners(file, addresses, IsFunction);
  std::vector<std::uint64_t> starts;
  Extent function;
  for (Owner& owner : owners) {
    if (!owner.symbol.empty()) continue;
    if (!function.Contains(owner.start)) {
      function = file.FunctionAround(owner.start).value_or(Extent{owner.start, 1});
      starts.push_back(function.start);
    }
    owner.start = function.start;
  }
  if (starts.empty()) return owners;

  std::sort(starts.begin(), starts.end());
  const std::vector<Owner> at_starts = FindOwners(file, starts, IsUnsizedCode);
  for (Owner& owner : owners) {
    if (!owner.symbol.empty()) continue;
    owner = at_starts[std::lower_bound(starts.begin(), starts.end(), owner.start) - starts.begin()];
  }
  return owners;
}

std::vector<Owner> FindVariables(const ElfFile& file, std::span<const std::uint64_t> addresses) {
  return FindOwners(file, addresses,
                    [](const Symbol& symbol) { return symbol.type == STT_OBJECT; });
}

std::string Demangle(const std::string& symbol) {
  // Without this check, a C function named "f" would become "float".
  if (!symbol.starts_with("_Z")) return symbol;
  char* text = abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr);
  std::string name = text != nullptr ? text : symbol;
  std::free(text);
  return name;
}

}  // namespace sampler::elf
