// The samples: one table serves both the totals and the timeline. At the memory cap its older rows
// are sealed, and only those give up detail.
#pragma once

#include <deque>
#include <functional>

#include "runtime/recording/ledger.h"
#include "runtime/sampling/cpu_mode.h"

namespace sampler::runtime {

using format::ThreadState;

struct Row {
  Nanoseconds time = 0;
  Nanoseconds duration = 0;  // As observed; the writer scales it to the kernel's totals.
  Nanoseconds seen_at = 0;   // 0 once it stands for observations at several times.
  std::int64_t count = 0;
  Index account = 0;
  Index stack = 0;
  Index wait = kNone;
  Index section_set = kNone;
  std::int16_t core = kNone;
  CpuMode mode = CpuMode::kUnknown;
  ThreadState state = ThreadState::kRunning;
  std::uint8_t time_bits = 0;  // So many low bits of `time` were given up.
  bool has_cut_path : 1 = false;
  bool lacks_detail : 1 = false;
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
    ++added_;
    return {rows_.size() - 1, arrangement_};
  }

  // Null if the handle is empty or outdated.
  Row* Find(RowHandle handle) {
    return handle.arrangement == arrangement_ ? &rows_[handle.index] : nullptr;
  }

  // Takes all weight from the account's samples of CPU time since then.
  void VoidRunningRows(Index account, Nanoseconds since);

  void Follow(const LedgerMoves& moves, const std::vector<Index>& wait_moves);

  // Chooses the oldest rows for the three calls below, which lose detail and keep every sum. Each
  // merges the rows that have become equal.
  void Seal(std::size_t count);
  // Into buckets as wide as a row's age over `parts`; with 0 parts, into one for each phase.
  void CoarsenTime(const Ledger& ledger, int parts);
  void SimplifyLighterHalf(const std::function<bool(Row&)>& simplify);
  void MergeEqualRows();

  // The time from its start on in which the row lies; 1 if its time is exact.
  Nanoseconds ResolutionOf(const Row& row) const;
  bool has_coarsened() const { return coarse_until_ != 0; }

  Nanoseconds merged_until() const { return merged_until_; }
  std::size_t sealed() const { return sealed_; }
  std::size_t added() const { return added_; }  // Ever.

  // In the order of their phases.
  const std::deque<Row>& rows() const { return rows_; }
  std::deque<Row>& rows() { return rows_; }

 private:
  std::deque<Row>::iterator end_of_sealed() {
    return rows_.begin() + static_cast<std::ptrdiff_t>(sealed_);
  }

  std::deque<Row> rows_;
  std::uint32_t arrangement_ = 1;
  std::size_t sealed_ = 0;
  std::size_t added_ = 0;
  Nanoseconds merged_until_ = 0;
  Nanoseconds coarse_until_ = 0;  // No bucket reaches past this, into the sharp rows.
};

}  // namespace sampler::runtime
