#include <algorithm>
#include <numeric>
#include <optional>

#include "base/name_pattern.h"
#include "base/values.h"

namespace sampler::base {
namespace {

constexpr std::size_t kMostSuggestions = 3;
constexpr std::size_t kLettersPerTypo = 3;
constexpr std::size_t kMostTypos = 4;
constexpr std::size_t kShortestFragment = 3;

// Insertions, deletions, replacements and swaps of neighbours that turn one text into the other.
std::size_t EditDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= from.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t replaced = above[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
      row[j] = std::min({replaced, above[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

// Misspellings rank first, then names that contain what was typed, the shortest first.
std::optional<std::size_t> NameDistance(std::string_view wanted, std::string_view name) {
  const std::size_t typos = std::clamp<std::size_t>(wanted.size() / kLettersPerTypo, 1, kMostTypos);
  if (name.size() <= wanted.size() + typos && wanted.size() <= name.size() + typos) {
    const std::size_t distance = EditDistance(wanted, name);
    if (distance <= typos) return distance;
  }
  if (wanted.size() < kShortestFragment || name.find(wanted) == std::string_view::npos) {
    return std::nullopt;
  }
  return kMostTypos + name.size() - wanted.size();
}

std::string ComparableName(std::string_view name) {
  return Lowercase(ParseFunctionName(name).parts.back().name);
}

}  // namespace

NearNames::NearNames(std::string_view wanted) : wanted_(ComparableName(wanted)) {
  std::erase(wanted_, '*');
}

void NearNames::Consider(std::string_view name) {
  const std::optional<std::size_t> distance = NameDistance(wanted_, ComparableName(name));
  if (!distance) return;
  const bool is_cpp = name.find('(') != std::string_view::npos;
  std::pair<std::size_t, std::string> entry(*distance, is_cpp ? PlainName(name) : name);
  const auto place = std::ranges::lower_bound(best_, entry);
  if (place != best_.end() && *place == entry) return;
  best_.insert(place, std::move(entry));
  if (best_.size() > kMostSuggestions) best_.pop_back();
}

std::vector<std::string> NearNames::Best() const {
  std::vector<std::string> names;
  names.reserve(best_.size());
  for (const auto& [distance, name] : best_) names.push_back(name);
  return names;
}

std::string NearNames::Suggestion() const {
  if (best_.empty()) return {};
  std::string text = "did you mean ";
  for (std::size_t index = 0; index < best_.size(); ++index) {
    if (index > 0) text += index + 1 == best_.size() ? " or " : ", ";
    text += best_[index].second;
  }
  return text + "?";
}

}  // namespace sampler::base
