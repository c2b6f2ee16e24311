#include "analysis/render/names.h"

#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <clocale>
#include <cwchar>
#include <vector>

namespace sampler {
namespace {

struct Character {
  std::string_view bytes;
  int cells = 0;  // Negative if it can't be shown.
};

// Unicode's controls that reorder the text around them.
bool IsDirectionControl(wchar_t code) {
  return (code >= L'\u202A' && code <= L'\u202E') || (code >= L'\u2066' && code <= L'\u2069');
}

bool IsPlainAscii(std::string_view text) {
  return std::all_of(text.begin(), text.end(),
                     [](char byte) { return byte >= ' ' && byte <= '~'; });
}

// Profiles are UTF-8 whatever the user's locale is.
std::vector<Character> CharactersOf(std::string_view text) {
  static const auto kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  auto* const previous = uselocale(kUtf8);
  std::vector<Character> characters;
  while (!text.empty()) {
    wchar_t code = 0;
    std::mbstate_t state{};
    const std::size_t length = std::mbrtowc(&code, text.data(), text.size(), &state);
    const bool valid = length > 0 && length <= text.size();
    const int cells = valid && !IsDirectionControl(code) ? wcwidth(code) : -1;
    characters.push_back({text.substr(0, valid ? length : 1), cells});
    text.remove_prefix(characters.back().bytes.size());
  }
  uselocale(previous);
  return characters;
}

// The bytes of as many characters as fit in `cells`.
std::size_t BytesThatFit(auto character, const auto& end, std::size_t cells) {
  std::size_t bytes = 0;
  for (std::size_t used = 0; character != end; ++character) {
    used += std::max(character->cells, 0);
    if (used > cells) break;
    bytes += character->bytes.size();
  }
  return bytes;
}

}  // namespace

std::string Printable(std::string_view text) {
  if (IsPlainAscii(text)) return std::string(text);
  std::string printable;
  for (const Character& character : CharactersOf(text)) {
    if (character.cells >= 0) {
      printable += character.bytes;
      continue;
    }
    for (const unsigned char byte : character.bytes) {
      absl::StrAppendFormat(&printable, "\\x%02x", byte);
    }
  }
  return printable;
}

std::size_t DisplayWidth(std::string_view printable) {
  if (IsPlainAscii(printable)) return printable.size();
  std::size_t cells = 0;
  for (const Character& character : CharactersOf(printable)) cells += std::max(character.cells, 0);
  return cells;
}

std::string Elide(std::string_view printable, std::size_t cells) {
  constexpr std::string_view kGap = "...";
  if (DisplayWidth(printable) <= std::max(cells, kGap.size())) return std::string(printable);
  const std::vector<Character> characters = CharactersOf(printable);
  const std::size_t room = cells - std::min(cells, kGap.size());
  const std::size_t head = BytesThatFit(characters.begin(), characters.end(), room / 2);
  const std::size_t tail = BytesThatFit(characters.rbegin(), characters.rend(), room - room / 2);
  std::string elided(printable);
  return elided.replace(head, printable.size() - head - tail, kGap);
}

std::string CsvCell(std::string_view text) {
  constexpr std::string_view kFormulaStarts = "=+-@";
  std::string cell = Printable(text);
  const std::size_t first = cell.find_first_not_of(' ');
  if (first != std::string::npos && kFormulaStarts.find(cell[first]) != std::string::npos) {
    cell.insert(0, "'");
  }
  // Semicolons too: spreadsheets of many countries split at them.
  if (cell.find_first_of("\",;") == std::string::npos) return cell;
  return '"' + absl::StrReplaceAll(cell, {{"\"", "\"\""}}) + '"';
}

}  // namespace sampler
