// The steps of all threads' paths. They form a tree, whose root is the start of the process.
#pragma once

#include <deque>
#include <vector>

#include "runtime/recording/ledger.h"
#include "runtime/recording/subset.h"
#include "runtime/sampling/path_token.h"

namespace sampler::runtime {

struct PathStep {
  StepId id = 0;
  StepId previous = 0;
  Nanoseconds time = 0;
  Nanoseconds duration = 0;
  Nanoseconds resolution = 0;  // Above 0 once it stands for several, somewhere in this much time.
  Nanoseconds taken_at = 0;
  std::int32_t count = 0;
  Index account = 0;
  Index stack = 0;
  Index reason = kNone;
  Index section_set = kNone;
  std::int16_t core = kNone;
  format::ThreadState state = format::ThreadState::kRunning;
  bool timed_out = false;

  Nanoseconds end() const { return time + std::max(duration, resolution); }
};

struct PathMark {
  std::string_view kind;
  Index account = 0;
  pid_t child = 0;
  StepId step = 0;
  Nanoseconds time = 0;
  Nanoseconds waited = 0;
};

struct PathRows {
  std::deque<PathStep> steps;
  std::deque<PathMark> marks;

  std::size_t size() const { return steps.size() + marks.size(); }
};

class PathTable {
 public:
  // With what folding and writing need for it.
  static constexpr std::size_t kBytesPerRow = sizeof(PathStep) + 32;

  // Only the threads know their last steps, so the ends of live threads are made up for each
  // profile that is written. They become part of `rows` only where a phase ends.
  PathRows rows;
  PathRows open_ends;

  void KeepOpenEnds();
  void Follow(const LedgerMoves& moves);

  void ForEachStep(const auto& visit) {
    for (PathRows* part : {&rows, &open_ends}) {
      for (PathStep& step : part->steps) visit(step);
    }
  }
  void ForEachMark(const auto& visit) {
    for (PathRows* part : {&rows, &open_ends}) {
      for (PathMark& mark : part->marks) visit(mark);
    }
  }

  bool IsFull(std::size_t most_rows) const {
    return rows.size() > std::max(most_rows, unfoldable_rows_ + most_rows / 4);
  }

  // In path_folding.cpp. Drops the old steps that lead to none of the `tokens`, and merges others.
  // Each chain that is left keeps its length. Returns false if some had to give up their stacks.
  bool Fold(std::vector<StepId> tokens, std::size_t most_rows, const Ledger& ledger);

 private:
  std::size_t unfoldable_rows_ = 0;
};

}  // namespace sampler::runtime
