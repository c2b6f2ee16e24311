#include "analysis/render/distinct_names.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/render/names.h"

namespace sampler {
namespace {

// Bytes outside ASCII count too, so that no character is split.
bool IsPartOfWord(char byte) { return absl::ascii_isalnum(byte) || !absl::ascii_isascii(byte); }

std::size_t SharedLength(const auto& one, const auto& one_end, const auto& other,
                         const auto& other_end) {
  return std::mismatch(one, one_end, other, other_end).first - one;
}

// The whole words of `name` from where it parts with the most similar of `rivals`, to where it
// joins that again.
std::string_view OwnPart(std::string_view name, const std::set<std::string_view>& rivals) {
  std::size_t start = 0;
  std::size_t end = 0;
  const auto place = rivals.find(name);
  for (const auto rival :
       {place == rivals.begin() ? rivals.end() : std::prev(place), std::next(place)}) {
    if (rival == rivals.end()) continue;
    const std::size_t head = SharedLength(name.begin(), name.end(), rival->begin(), rival->end());
    const std::size_t tail =
        SharedLength(name.rbegin(), name.rend(), rival->rbegin(), rival->rend());
    start = end == 0 ? head : std::min(start, head);
    end = std::max({end, head + 1, name.size() - tail});
  }
  end = std::min(end, name.size());
  while (start > 0 && start < name.size() && IsPartOfWord(name[start]) &&
         IsPartOfWord(name[start - 1]))
    --start;
  while (end < name.size() && IsPartOfWord(name[end]) && IsPartOfWord(name[end - 1])) ++end;
  return name.substr(start, end - start);
}

// Shortens each name, and has `repair` redo those that have become equal.
template <typename Shorten, typename Repair>
std::vector<std::string> KeepApart(const std::vector<std::string>& names, Shorten shorten,
                                   Repair repair) {
  std::vector<std::string> shortened;
  std::map<std::string, std::set<std::string_view>> sources;
  for (const std::string& name : names) sources[shortened.emplace_back(shorten(name))].insert(name);
  for (std::size_t index = 0; index < names.size(); ++index) {
    const std::set<std::string_view>& rivals = sources[shortened[index]];
    if (rivals.size() == 1 || shortened[index] == names[index]) continue;
    shortened[index] = repair(shortened[index], names[index], OwnPart(names[index], rivals));
  }
  return shortened;
}

}  // namespace

std::vector<std::string> ShortNames(const std::vector<std::string>& names) {
  return KeepApart(
      names, ShortName,
      [](const std::string& name, std::string_view /*whole*/, std::string_view own) {
        constexpr std::size_t kLongestOwnPart = 40;
        return own.empty() ? name : name + " [" + Elide(Printable(own), kLongestOwnPart) + "]";
      });
}

std::vector<std::string> ElideAll(const std::vector<std::string>& printable, std::size_t cells) {
  const auto elide = [cells](std::string_view name) { return Elide(name, cells); };
  return KeepApart(
      printable, elide,
      [&](const std::string& /*cut*/, std::string_view whole, std::string_view own) {
        // Ending the name at its own part brings that into the half that is kept.
        const std::size_t own_end = own.data() + own.size() - whole.data();
        return elide(std::string(whole.substr(0, own_end)) + (own_end < whole.size() ? "..." : ""));
      });
}

}  // namespace sampler
