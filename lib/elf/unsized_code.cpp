#include "elf/unsized_code.h"

#include <algorithm>
#include <optional>
#include <tuple>

namespace sampler::elf {
namespace {

// It may be a function, or a place inside one.
bool IsLocalLabel(const Symbol& symbol) {
  return symbol.type == STT_NOTYPE && symbol.binding == STB_LOCAL && symbol.extent.size == 0;
}

// As .gnu_debugdata is: a file without code, and without the debug information of a debug file.
bool IsSelection(const ElfFile& file) {
  return std::ranges::none_of(file.sections(), [&](const Elf64_Shdr& section) {
    const bool is_code = (section.sh_flags & SHF_EXECINSTR) != 0 && section.sh_type == SHT_PROGBITS;
    return is_code || file.NameOf(section) == ".debug_info";
  });
}

// The last symbol at or before each of some sorted places.
class PrecedingSymbols {
 public:
  explicit PrecedingSymbols(std::span<const std::uint64_t> places)
      : places_(places), symbols_(places.size()) {}

  void Consider(const Symbol& symbol) {
    const auto place = std::ranges::lower_bound(places_, symbol.extent.start);
    if (place == places_.end()) return;
    std::optional<Symbol>& known = symbols_[place - places_.begin()];
    if (!known || Rank(symbol) > Rank(*known)) known = symbol;
  }

  // After the last Consider.
  void Finish() {
    for (std::size_t i = 1; i < symbols_.size(); ++i) {
      if (!symbols_[i]) symbols_[i] = symbols_[i - 1];
    }
  }

  const std::optional<Symbol>& Before(std::uint64_t place) const {
    return symbols_[std::ranges::lower_bound(places_, place) - places_.begin()];
  }

 private:
  // The linker's marks, such as "__start_text", have no type.
  static std::tuple<std::uint64_t, bool, bool, bool> Rank(const Symbol& symbol) {
    return {symbol.extent.start, symbol.extent.size != 0, symbol.type == STT_FUNC,
            symbol.binding != STB_LOCAL};
  }

  std::span<const std::uint64_t> places_;
  std::vector<std::optional<Symbol>> symbols_;
};

class UnsizedFinder {
 public:
  UnsizedFinder(const ElfFile& file, std::span<const std::uint64_t> places)
      : file_(file), entries_(places), all_(places) {
    file.ForEachSymbol([&](const Symbol& symbol) {
      if (symbol.type == STT_SECTION || symbol.type == STT_TLS) return;
      // On aarch64, "$x" and "$d" mark where code and data begin.
      if (IsLocalLabel(symbol) && file.NameOf(symbol).starts_with('$')) return;
      has_local_symbols_ |= symbol.type == STT_FUNC && symbol.binding == STB_LOCAL;
      if (!IsLocalLabel(symbol)) entries_.Consider(symbol);
      // NASM calls the places inside a function "function.loop" and "..@1.loop".
      if (!IsLocalLabel(symbol) || file.NameOf(symbol).find('.') == std::string::npos) {
        all_.Consider(symbol);
      }
    });
    has_local_symbols_ = has_local_symbols_ && !IsSelection(file);
    entries_.Finish();
    all_.Finish();
  }

  Owner InTable(std::uint64_t address, Extent function) const {
    // One entry of the table may cover several functions.
    const std::optional<Symbol>& inside = entries_.Before(address);
    if (IsUnsizedCode(inside) && function.Contains(inside->extent.start)) return OwnerFor(*inside);
    const std::optional<Symbol>& first = all_.Before(function.start);
    if (IsUnsizedCode(first) && first->extent.start == function.start) return OwnerFor(*first);
    return {.start = function.start};
  }

  Owner OutsideTable(std::uint64_t address, const std::optional<Extent>& earlier_function) const {
    const std::optional<Symbol>& symbol = all_.Before(address);
    if (!IsUnsizedCode(symbol)) return {.start = address};
    const bool has_ended = earlier_function && earlier_function->start >= symbol->extent.start;
    const bool reaches = has_local_symbols_ && !has_ended && SectionOf(*symbol).Contains(address);
    return reaches || symbol->extent.start == address ? OwnerFor(*symbol) : Owner{.start = address};
  }

 private:
  static bool IsUnsizedCode(const std::optional<Symbol>& symbol) {
    return symbol && symbol->extent.size == 0 &&
           (symbol->type == STT_FUNC || symbol->type == STT_NOTYPE);
  }

  Extent SectionOf(const Symbol& symbol) const {
    if (symbol.section >= file_.sections().size()) return {};
    const Elf64_Shdr& section = file_.sections()[symbol.section];
    return {section.sh_addr, section.sh_size};
  }

  Owner OwnerFor(const Symbol& symbol) const { return {symbol.extent.start, file_.NameOf(symbol)}; }

  const ElfFile& file_;
  PrecedingSymbols entries_;
  PrecedingSymbols all_;
  bool has_local_symbols_ = false;  // Or else stripping may have taken the next one away.
};

}  // namespace

std::vector<Owner> FindUnsizedFunctions(const ElfFile& file,
                                        std::span<const std::uint64_t> addresses) {
  std::vector<std::optional<Extent>> functions;
  std::vector<std::uint64_t> places(addresses.begin(), addresses.end());
  for (const std::uint64_t address : addresses) {
    const bool is_same =
        !functions.empty() && functions.back() && functions.back()->Contains(address);
    functions.push_back(is_same ? functions.back() : file.FunctionBefore(address));
    if (functions.back()) places.push_back(functions.back()->start);
  }
  std::ranges::sort(places);

  const UnsizedFinder finder(file, places);
  std::vector<Owner> owners;
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    const std::optional<Extent>& function = functions[i];
    owners.push_back(function && function->Contains(addresses[i])
                         ? finder.InTable(addresses[i], *function)
                         : finder.OutsideTable(addresses[i], function));
  }
  return owners;
}

}  // namespace sampler::elf
