#include "runtime/recording/recording.h"

#include <algorithm>
#include <utility>

namespace sampler::runtime {

std::size_t Recording::ledger_entries() const {
  return std::max({ledger.accounts.size(), ledger.threads.size(), ledger.phases.size()});
}

RowHandle Recording::AddRow(Index thread, Row row) {
  row.account = ledger.AccountOf(thread);
  row.time = std::max({row.time, ledger.current_phase().start, ledger.threads[thread].start});
  row.has_cut_path = stacks.TakeOverflow();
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
  if (ledger_entries() > std::max(limits.accounts, 2 * unfoldable_entries_)) {
    ShrinkLedger(limits.accounts / 2);
  }
  if (samples.rows().size() > limits.rows) ShrinkSamples();
  heap.StayWithinLimits();
  if (rows_added() >= next_try_for_room_) MakeRoomForNewCode();
  if (tally_bytes() > std::max(limits.tally_bytes, 2 * unfoldable_tally_bytes_)) ShrinkTallies();
}

void Recording::Reset() { Follow(ledger.DropUnwrittenPhases()); }

void Recording::Follow(const LedgerMoves& moves) {
  samples.Follow(moves, waits.Follow(moves));
  section_tallies.Follow(moves);
  call_tallies.Follow(moves);
  kept_calls.Follow(moves);
  passes.Follow(moves);
  path.Follow(moves);
  heap.Follow(moves);
  on_ledger_moved(moves);
}

void Recording::ShrinkLedger(std::size_t most_entries) {
  std::size_t kept_threads = ledger.threads.size();
  std::size_t kept_phases = ledger.phases.size();
  while (ledger_entries() > most_entries && (kept_threads > 0 || kept_phases > 0)) {
    (kept_threads > kept_phases ? kept_threads : kept_phases) /= 2;
    Follow(ledger.Fold(kept_threads, kept_phases));
  }
  unfoldable_entries_ = ledger_entries() > most_entries ? ledger_entries() : 0;
}

void Recording::ShrinkTallies() {
  for (std::size_t entries = ledger_entries() / 2;
       entries > 0 && tally_bytes() > limits.tally_bytes / 2; entries /= 2) {
    ShrinkLedger(entries);
  }
  unfoldable_tally_bytes_ = tally_bytes() > limits.tally_bytes / 2 ? tally_bytes() : 0;
}

}  // namespace sampler::runtime
