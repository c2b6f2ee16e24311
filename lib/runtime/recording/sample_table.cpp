#include "runtime/recording/sample_table.h"

#include <algorithm>
#include <tuple>

namespace sampler::runtime {
namespace {

// Accounts are in the order of their phases, so rows sorted by this are too.
auto KeyOf(const Row& row) {
  return std::tie(row.account, row.time, row.stack, row.state, row.core, row.wait, row.section_set);
}

}  // namespace

void SampleTable::VoidRunningRows(Index account, Nanoseconds since) {
  // Rows stand in the order of time until they are merged, and then this finds fewer.
  for (auto row = rows_.rbegin(); row != rows_.rend(); ++row) {
    if (row->state != ThreadState::kRunning) continue;
    if (row->time < since - kNsPerSecond || row->count > 1) return;
    if (row->account == account && row->time + row->duration >= since)
      row->duration = row->count = 0;
  }
}

void SampleTable::Follow(const LedgerMoves& moves, const std::vector<Index>& wait_moves) {
  for (Row& row : rows_) {
    row.account = moves.accounts[row.account];
    if (row.wait != kNone) row.wait = wait_moves[row.wait];
  }
  std::erase_if(rows_, [](const Row& row) { return row.account == kNone; });
  ++arrangement_;
}

void SampleTable::CoarsenTime(const Ledger& ledger, Nanoseconds resolution) {
  time_resolution_ = resolution;
  MergeEqualRows(ledger);
}

void SampleTable::SimplifyLighterHalf(const Ledger& ledger,
                                      const std::function<bool(Row&)>& simplify) {
  std::sort(rows_.begin(), rows_.end(),
            [](const Row& a, const Row& b) { return a.duration < b.duration; });
  std::size_t remaining = rows_.size() / 2;
  for (auto row = rows_.begin(); row != rows_.end() && remaining > 0; ++row) {
    if (simplify(*row)) --remaining;
  }
  MergeEqualRows(ledger);
}

void SampleTable::MergeEqualRows(const Ledger& ledger) {
  for (Row& row : rows_) {
    const Nanoseconds phase_start = ledger.phases[ledger.accounts[row.account].phase].start;
    if (time_resolution_ > 0) row.time -= (row.time - phase_start) % time_resolution_;
  }
  std::sort(rows_.begin(), rows_.end(),
            [](const Row& a, const Row& b) { return KeyOf(a) < KeyOf(b); });
  std::size_t kept = 0;
  for (const Row& row : rows_) {
    if (kept > 0 && KeyOf(rows_[kept - 1]) == KeyOf(row)) {
      rows_[kept - 1].duration += row.duration;
      rows_[kept - 1].count += row.count;
    } else {
      rows_[kept++] = row;
    }
  }
  rows_.resize(kept);
  ++arrangement_;
}

}  // namespace sampler::runtime
