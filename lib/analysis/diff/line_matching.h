// Follows a function's lines from one build to the next.
#pragma once

#include <map>
#include <string>

namespace sampler::diffing {

struct SeenLine {
  double cost = 0;
  std::string text;  // Trimmed; empty if unknown.
};

using SeenLines = std::map<int, SeenLine>;  // By number.

// For each old line, the new line that it became; a line that has none is absent. Lines go by their
// text where that is known, and otherwise by the shift that fits the function best.
std::map<int, int> MatchLines(const SeenLines& old_lines, const SeenLines& new_lines);

}  // namespace sampler::diffing
