#include "analysis/merge/distinct_rows.h"

#include <algorithm>

namespace sampler {

void Reconcile(Thread& kept, const Thread& other) {
  // Threads are renamed: the last name stands.
  if (std::tie(other.end_ns, other.name) > std::tie(kept.end_ns, kept.name)) kept.name = other.name;
  kept.start_ns = std::min(kept.start_ns, other.start_ns);
  kept.end_ns = std::max(kept.end_ns, other.end_ns);
  kept.count = std::max(kept.count, other.count);
}

void Reconcile(Module& kept, const Module& other) {
  kept.path = std::min(kept.path, other.path);
  kept.is_program = kept.is_program || other.is_program;
  kept.symbolized = kept.symbolized && other.symbolized;
}

void Reconcile(SourceFile& kept, const SourceFile& other) {
  kept.lines.insert(kept.lines.end(), other.lines.begin(), other.lines.end());
  std::ranges::sort(kept.lines, {},
                    [](const SourceLine& line) { return std::tie(line.number, line.text); });
  const auto same_number = [](const SourceLine& a, const SourceLine& b) {
    return a.number == b.number;
  };
  kept.lines.erase(std::unique(kept.lines.begin(), kept.lines.end(), same_number),
                   kept.lines.end());
}

}  // namespace sampler
