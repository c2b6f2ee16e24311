#include "analysis/diff/line_matching.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

namespace sampler::diffing {
namespace {

// The square root makes several lines that agree count for more than one hot one.
int BestShift(const SeenLines& old_lines, const SeenLines& new_lines) {
  std::map<int, double> fit_by_shift = {{0, 0}};
  for (const auto& [old_number, old_line] : old_lines) {
    for (const auto& [new_number, new_line] : new_lines) {
      const bool may_match =
          old_line.text.empty() || new_line.text.empty() || old_line.text == new_line.text;
      if (!may_match) continue;
      fit_by_shift[new_number - old_number] += std::sqrt(std::sqrt(old_line.cost * new_line.cost));
    }
  }
  const auto merit = [](const auto& fit) { return std::pair(fit.second, -std::abs(fit.first)); };
  return std::ranges::max_element(fit_by_shift, {}, merit)->first;
}

std::map<std::string, std::vector<int>> NumbersByText(const SeenLines& lines) {
  std::map<std::string, std::vector<int>> numbers;
  for (const auto& [number, line] : lines) {
    if (!line.text.empty()) numbers[line.text].push_back(number);
  }
  return numbers;
}

}  // namespace

std::map<int, int> MatchLines(const SeenLines& old_lines, const SeenLines& new_lines) {
  std::map<int, int> matches;
  std::set<int> taken;
  // A text that occurs equally often on both sides is matched in order.
  const auto new_numbers = NumbersByText(new_lines);
  for (const auto& [text, numbers] : NumbersByText(old_lines)) {
    const auto found = new_numbers.find(text);
    if (found == new_numbers.end() || found->second.size() != numbers.size()) continue;
    for (std::size_t i = 0; i < numbers.size(); ++i) matches[numbers[i]] = found->second[i];
    taken.insert(found->second.begin(), found->second.end());
  }

  // Any other line, an edited one too, moves as the last matched line before it did.
  int shift = BestShift(old_lines, new_lines);
  for (const auto& [number, line] : old_lines) {
    if (const auto match = matches.find(number); match != matches.end()) {
      shift = match->second - number;
    } else if (number + shift > 0 && taken.insert(number + shift).second) {
      matches[number] = number + shift;
    }
  }
  return matches;
}

}  // namespace sampler::diffing
