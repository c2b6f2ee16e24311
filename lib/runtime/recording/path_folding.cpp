// How the path stays within the memory cap. Between two forks of the tree, a chain is used whole or
// not at all, so the order of its steps doesn't matter to any total, and equal ones can be one.
#include <algorithm>
#include <span>
#include <tuple>

#include "runtime/recording/path_table.h"
#include "runtime/recording/stack_table.h"

namespace sampler::runtime {
namespace {

// The newest steps stay as they are, and the newest marks stay at all.
constexpr std::size_t kRowsPerSharpStep = 4;
constexpr std::size_t kRowsPerMark = 16;

// Folding leaves this much of the table free, so that it is repeated seldom.
constexpr std::size_t kRowsPerFreeRow = 3;

// Steps merge within their age over this many parts; with 0 parts, within their phase.
constexpr std::array kPartsOfAge = {64, 16, 4, 0};

auto KeyOfStep(const PathStep& step) {
  return std::tie(step.account, step.stack, step.state, step.reason, step.section_set,
                  step.timed_out);
}

class ChainFolder {
 public:
  ChainFolder(std::deque<PathStep>& steps, const std::vector<StepId>& pinned, const Ledger& ledger)
      : steps_(steps), ledger_(ledger), nodes_(steps.size()) {
    FindPredecessors(pinned);
    CountFollowers();
  }

  void MergeChains(int parts) {
    for (Index step = 0; step < SizeOf(steps_); ++step) {
      if (!IsFixed(step)) continue;
      for (Index last = nodes_[step].previous; IsFoldable(last);) last = MergeRun(last, parts);
    }
    std::size_t kept = 0;
    for (Index step = 0; step < SizeOf(steps_); ++step) {
      if (nodes_[step].is_used) steps_[kept++] = steps_[step];
    }
    steps_.resize(kept);
  }

  // For when even a whole chain has too many different stacks. Returns whether any was dropped.
  bool DropLighterStacks() {
    std::vector<Index> named;
    for (Index step = 0; step < SizeOf(steps_); ++step) {
      const bool has_stack = steps_[step].stack > StackTable::kUnsampledStack;
      if (IsFoldable(step) && has_stack) named.push_back(step);
    }
    std::ranges::sort(named, {}, [&](Index step) { return steps_[step].duration; });
    for (const Index step : std::span(named).first(named.size() / 2)) {
      steps_[step].stack = StackTable::kIncompleteStack;
      steps_[step].section_set = kNone;
    }
    return named.size() > 1;
  }

 private:
  struct Node {
    Index previous = kNone;
    std::uint8_t followers = 0;  // Up to 2.
    bool is_pinned = false;
    bool is_used = false;
  };

  bool IsFixed(Index step) const { return nodes_[step].is_pinned || nodes_[step].followers > 1; }
  bool IsFoldable(Index step) const {
    return step != kNone && nodes_[step].is_used && !IsFixed(step);
  }

  void FindPredecessors(const std::vector<StepId>& pinned) {
    std::vector<std::pair<StepId, Index>> by_id;
    by_id.reserve(steps_.size());
    for (const PathStep& step : steps_) by_id.emplace_back(step.id, SizeOf(by_id));
    std::ranges::sort(by_id);
    const auto find = [&](StepId id) {
      const auto found = std::ranges::lower_bound(by_id, std::pair(id, Index{0}));
      return found != by_id.end() && found->first == id ? found->second : kNone;
    };
    for (Index step = 0; step < SizeOf(steps_); ++step) {
      nodes_[step].previous = find(steps_[step].previous);
    }
    for (const StepId id : pinned) {
      if (const Index step = find(id); step != kNone) nodes_[step].is_pinned = true;
    }
  }

  void CountFollowers() {
    for (Index start = 0; start < SizeOf(steps_); ++start) {
      if (!nodes_[start].is_pinned) continue;
      for (Index step = start; step != kNone && !std::exchange(nodes_[step].is_used, true);) {
        step = nodes_[step].previous;
        if (step != kNone && nodes_[step].followers < 2) ++nodes_[step].followers;
      }
    }
  }

  // Merges the steps that lead up to `last`, as far as one bucket of time goes. Returns the one
  // before them.
  Index MergeRun(Index last, int parts) {
    const PathStep newest = steps_[last];
    const Nanoseconds width = parts == 0 ? kNever : (now_ - newest.end()) / parts;
    const Index phase = ledger_.accounts[newest.account].phase;
    const auto belongs = [&](Index step) {
      return IsFoldable(step) && newest.end() - steps_[step].time <= width &&
             ledger_.accounts[steps_[step].account].phase == phase;
    };
    run_ = {last};
    Index before = nodes_[last].previous;
    for (; belongs(before); before = nodes_[before].previous) run_.push_back(before);
    if (run_.size() > 1) MergeEqualSteps(newest);
    return before;
  }

  void MergeEqualSteps(const PathStep& newest) {
    StepId previous = steps_[run_.back()].previous;
    Nanoseconds start = newest.time;
    for (const Index step : run_) start = std::min(start, steps_[step].time);
    std::ranges::sort(run_, {}, [&](Index step) { return KeyOfStep(steps_[step]); });

    PathStep* merged = nullptr;
    for (const Index index : run_) {
      PathStep& step = steps_[index];
      if (merged != nullptr && KeyOfStep(*merged) == KeyOfStep(step)) {
        merged->duration += step.duration;
        merged->count += std::min(step.count, INT32_MAX - merged->count);
        if (merged->core != step.core) merged->core = kNone;
        nodes_[index].is_used = false;
        continue;
      }
      merged = &step;
      step.id = NewStepId();
      step.previous = std::exchange(previous, step.id);
      step.time = start;
      step.resolution = newest.end() - start;
    }
    if (merged != nullptr) merged->id = newest.id;
  }

  std::deque<PathStep>& steps_;
  const Ledger& ledger_;
  std::vector<Node> nodes_;
  std::vector<Index> run_;
  Nanoseconds now_ = Now();
};

}  // namespace

bool PathTable::Fold(std::vector<StepId> tokens, std::size_t most_rows, const Ledger& ledger) {
  while (rows.marks.size() > most_rows / kRowsPerMark) rows.marks.pop_front();
  for (const PathMark& mark : rows.marks) tokens.push_back(mark.step);
  for (const PathMark& mark : open_ends.marks) tokens.push_back(mark.step);
  for (const PathStep& step : open_ends.steps) tokens.push_back(step.previous);
  const std::size_t sharp = std::min(rows.steps.size(), most_rows / kRowsPerSharpStep);
  for (std::size_t step = rows.steps.size() - sharp; step < rows.steps.size(); ++step) {
    tokens.push_back(rows.steps[step].id);
  }

  const auto fits = [&] { return rows.size() <= most_rows - most_rows / kRowsPerFreeRow; };
  for (const int parts : kPartsOfAge) {
    if (!fits()) ChainFolder(rows.steps, tokens, ledger).MergeChains(parts);
  }
  bool has_all_stacks = true;
  for (std::size_t before = SIZE_MAX; !fits() && rows.size() < before;) {
    before = rows.size();
    ChainFolder folder(rows.steps, tokens, ledger);
    if (folder.DropLighterStacks()) has_all_stacks = false;
    folder.MergeChains(0);
  }
  unfoldable_rows_ = fits() ? 0 : rows.size();
  return has_all_stacks;
}

}  // namespace sampler::runtime
