#include "runtime/recording/recording.h"

#include <algorithm>
#include <utility>

namespace sampler::runtime {
namespace {

constexpr Nanoseconds kFirstTimeBuckets = 1024;
constexpr Nanoseconds kTimeCoarsening = 4;

// Rows of one account that no simplification can merge: a few for each state.
constexpr std::size_t kFewestRowsPerAccount = 8;

std::size_t EntriesIn(const Ledger& ledger) {
  return std::max({ledger.accounts.size(), ledger.threads.size(), ledger.phases.size()});
}

bool DropAllDetail(Row& row) {
  const bool had_detail = row.stack != StackTable::kIncompleteStack || row.core != kNone ||
                          row.wait != kNone || row.section_set != kNone;
  row = {.time = row.time,
         .duration = row.duration,
         .count = row.count,
         .account = row.account,
         .stack = StackTable::kIncompleteStack,
         .state = row.state};
  return had_detail;
}

}  // namespace

RowHandle Recording::AddRow(Index thread, Row row) {
  row.account = ledger.AccountOf(thread);
  row.time = std::max({row.time, ledger.current_phase().start, ledger.threads[thread].start});
  return samples.Add(row);
}

Index Recording::AddSectionSet(SectionSet set) {
  if (set.size == 0) return kNone;
  const bool is_cut = std::exchange(set.omitted, 0) != 0;
  std::sort(set.ids.begin(), set.ids.begin() + set.size);
  const Index index = section_sets.Intern(set, limits.section_sets);
  if (is_cut || index == kNone) {
    notes.Add("section-sets",
              "Some samples lack sections that were open: over " +
                  std::to_string(SectionSet::kMost) +
                  " were open at once, or their combinations reached the memory cap. Counts and "
                  "wall times of sections are exact.");
  }
  return index;
}

void Recording::StayWithinLimits() {
  // Live threads can't be folded; if they alone fill the ledger, trying again soon is no use.
  if (EntriesIn(ledger) > std::max(limits.accounts, 2 * unfoldable_entries_)) {
    ShrinkLedger(limits.accounts / 2);
  }
  if (samples.rows().size() > limits.rows) ShrinkSamples();
  if (tally_bytes() > std::max(limits.tally_bytes, 2 * unfoldable_tally_bytes_)) ShrinkTallies();
}

void Recording::Reset() { Follow(ledger.DropUnwrittenPhases()); }

void Recording::Follow(const LedgerMoves& moves) {
  samples.Follow(moves, waits.Follow(moves));
  section_tallies.Follow(moves);
  call_tallies.Follow(moves);
  kept_calls.Follow(moves);
  on_ledger_moved(moves);
}

void Recording::ShrinkLedger(std::size_t most_entries) {
  std::size_t kept_threads = ledger.threads.size();
  std::size_t kept_phases = ledger.phases.size();
  while (EntriesIn(ledger) > most_entries && (kept_threads > 0 || kept_phases > 0)) {
    (kept_threads > kept_phases ? kept_threads : kept_phases) /= 2;
    Follow(ledger.Fold(kept_threads, kept_phases));
    notes.Add("memory-cap-threads",
              "The memory cap was reached: the lightest ended threads or the oldest phases are "
              "folded together. Totals are exact. Raise SAMPLER_MEMORY for more detail.");
  }
  unfoldable_entries_ = EntriesIn(ledger) > most_entries ? EntriesIn(ledger) : 0;
}

void Recording::ShrinkTallies() {
  for (std::size_t entries = EntriesIn(ledger) / 2;
       entries > 0 && tally_bytes() > limits.tally_bytes / 2; entries /= 2) {
    ShrinkLedger(entries);
  }
  unfoldable_tally_bytes_ = tally_bytes() > limits.tally_bytes / 2 ? tally_bytes() : 0;
}

void Recording::ShrinkSamples() {
  // Well below the limit, so that the work is repeated seldom.
  const auto is_small_enough = [&] { return samples.rows().size() <= limits.rows * 2 / 3; };
  const Nanoseconds run_ns =
      std::max<Nanoseconds>(Now() - ledger.phases.front().start, kFirstTimeBuckets);
  notes.Add("memory-cap-time",
            "The memory cap was reached: the timeline is coarser. Totals are exact. Raise "
            "SAMPLER_MEMORY for more detail.");
  samples.CoarsenTime(ledger, std::max(samples.time_resolution(), run_ns / kFirstTimeBuckets));
  while (!is_small_enough() && samples.time_resolution() < run_ns) {
    samples.CoarsenTime(ledger, samples.time_resolution() * kTimeCoarsening);
  }
  if (is_small_enough()) return;

  notes.Add("memory-cap-rows",
            "The memory cap was reached: the rarest call paths lost their callers. Totals are "
            "exact. Raise SAMPLER_MEMORY for more detail.");
  ShrinkLedger(limits.rows / 2 / kFewestRowsPerAccount);
  const std::function<bool(Row&)> drop_callers = [&](Row& row) {
    const Index before = std::exchange(row.stack, stacks.LeafOnly(row.stack));
    return row.stack != before;
  };
  for (const auto& simplify : {drop_callers, std::function(DropAllDetail)}) {
    std::size_t size_before = SIZE_MAX;
    while (!is_small_enough() && samples.rows().size() < size_before) {
      size_before = samples.rows().size();
      samples.SimplifyLighterHalf(ledger, simplify);
    }
  }
}

}  // namespace sampler::runtime
