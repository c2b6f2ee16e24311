// The samples: one table serves both the totals and the timeline.
#pragma once

#include <deque>
#include <functional>

#include "runtime/recording/ledger.h"

namespace sampler::runtime {

using format::ThreadState;

struct Row {
  Nanoseconds time = 0;
  Nanoseconds duration = 0;  // As observed; the writer scales it to the kernel's totals.
  std::int64_t count = 0;
  Index account = 0;
  Index stack = 0;
  Index wait = kNone;
  Index section_set = kNone;
  std::int16_t core = kNone;
  ThreadState state = ThreadState::kRunning;
};

// Refers to a row until the table is next rearranged.
struct RowHandle {
  std::size_t index = 0;
  std::uint32_t arrangement = 0;
};

class SampleTable {
 public:
  RowHandle Add(const Row& row) {
    rows_.push_back(row);
    return {rows_.size() - 1, arrangement_};
  }

  // Null if the handle is empty or outdated.
  Row* Find(RowHandle handle) {
    return handle.arrangement == arrangement_ ? &rows_[handle.index] : nullptr;
  }

  // Takes all weight from the account's samples of CPU time since then.
  void VoidRunningRows(Index account, Nanoseconds since);

  void Follow(const LedgerMoves& moves, const std::vector<Index>& wait_moves);

  // These lose detail and keep every sum. Each merges the rows that have become equal.
  void CoarsenTime(const Ledger& ledger, Nanoseconds resolution);
  void SimplifyLighterHalf(const Ledger& ledger, const std::function<bool(Row&)>& simplify);

  // In the order of their phases.
  const std::deque<Row>& rows() const { return rows_; }
  Nanoseconds time_resolution() const { return time_resolution_; }

 private:
  void MergeEqualRows(const Ledger& ledger);

  std::deque<Row> rows_;
  std::uint32_t arrangement_ = 1;
  Nanoseconds time_resolution_ = 0;
};

}  // namespace sampler::runtime
