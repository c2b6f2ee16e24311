#include "runtime/recording/sample_table.h"

#include <algorithm>
#include <bit>
#include <tuple>

namespace sampler::runtime {
namespace {

constexpr int kAllTimeBits = 62;

Nanoseconds LowBits(int count) { return (Nanoseconds{1} << count) - 1; }

// Accounts are in the order of their phases, so rows sorted by this are too.
auto KeyOf(const Row& row) {
  return std::tie(row.account, row.time, row.time_bits, row.stack, row.state, row.core, row.wait,
                  row.section_set, row.mode);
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
  sealed_ = std::min(sealed_, rows_.size());
  ++arrangement_;
}

void SampleTable::Seal(std::size_t count) {
  sealed_ = count;
  ++arrangement_;
}

void SampleTable::CoarsenTime(const Ledger& ledger, int parts) {
  const Nanoseconds now = rows_.back().time;
  const Nanoseconds sharp_from = sealed_ < rows_.size() ? rows_[sealed_].time : kNever;
  std::for_each(rows_.begin(), end_of_sealed(), [&](Row& row) {
    // A long wait reaches into the sharp time, which moving it would leave with a hole.
    if (row.time_bits == 0 && row.time + row.duration > sharp_from) return;
    coarse_until_ = std::max(coarse_until_, row.time + 1);
    const auto age = static_cast<std::uint64_t>(std::max<Nanoseconds>(now - row.time, 0));
    const int bits = parts == 0 ? kAllTimeBits : static_cast<int>(std::bit_width(age / parts));
    row.time_bits = static_cast<std::uint8_t>(std::max<int>(row.time_bits, bits));
    row.time = std::max(row.time & ~LowBits(row.time_bits),
                        ledger.phases[ledger.accounts[row.account].phase].start);
  });
  MergeEqualRows();
}

void SampleTable::SimplifyLighterHalf(const std::function<bool(Row&)>& simplify) {
  std::sort(rows_.begin(), end_of_sealed(),
            [](const Row& a, const Row& b) { return a.duration < b.duration; });
  std::size_t remaining = sealed_ / 2;
  for (auto row = rows_.begin(); row != end_of_sealed() && remaining > 0; ++row) {
    if (simplify(*row)) --remaining;
  }
  MergeEqualRows();
}

void SampleTable::MergeEqualRows() {
  std::sort(rows_.begin(), end_of_sealed(),
            [](const Row& a, const Row& b) { return KeyOf(a) < KeyOf(b); });
  std::size_t kept = 0;
  std::for_each(rows_.begin(), end_of_sealed(), [&](const Row& row) {
    if (kept == 0 || KeyOf(rows_[kept - 1]) != KeyOf(row)) {
      rows_[kept++] = row;
      return;
    }
    Row& merged = rows_[kept - 1];
    merged_until_ = std::max({merged_until_, merged.seen_at, row.seen_at});
    merged.seen_at = 0;
    merged.duration += row.duration;
    merged.count += row.count;
    merged.has_cut_path |= row.has_cut_path;
    merged.lacks_detail |= row.lacks_detail;
  });
  rows_.erase(rows_.begin() + static_cast<std::ptrdiff_t>(kept), end_of_sealed());
  Seal(kept);
}

Nanoseconds SampleTable::ResolutionOf(const Row& row) const {
  const Nanoseconds end = std::min((row.time | LowBits(row.time_bits)) + 1, coarse_until_);
  return std::max<Nanoseconds>(end - row.time, 1);
}

}  // namespace sampler::runtime
