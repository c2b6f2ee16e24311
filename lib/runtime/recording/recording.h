// Everything that has been recorded, held within the memory cap. Only the collector touches it.
#pragma once

#include <functional>

#include "runtime/counters/thread_sections.h"
#include "runtime/recording/code_table.h"
#include "runtime/recording/heap_table.h"
#include "runtime/recording/kept_call_table.h"
#include "runtime/recording/ledger.h"
#include "runtime/recording/limits.h"
#include "runtime/recording/notes.h"
#include "runtime/recording/pass_table.h"
#include "runtime/recording/path_table.h"
#include "runtime/recording/sample_table.h"
#include "runtime/recording/stack_table.h"
#include "runtime/recording/tally_table.h"
#include "runtime/recording/wait_table.h"

namespace sampler::runtime {

class Recording {
 public:
  Recording(const Limits& table_limits, Nanoseconds start) : limits(table_limits), ledger(start) {}

  // Books a row to the thread's account in the current phase.
  RowHandle AddRow(Index thread, Row row);

  // For a row. kNone if the set is empty, or there is no room for another.
  Index AddSectionSet(SectionSet set);

  // Gives up detail, oldest and least valuable first, until the tables fit their limits again.
  void StayWithinLimits();

  // Forgets all that no snapshot holds.
  void Reset();

  // The passes that began earlier may be missing, or their samples merged with others.
  Nanoseconds passes_are_whole_from() const {
    return passes.rows().empty() ? 0 : std::max(passes.dropped_until(), samples.merged_until());
  }
  std::size_t rows_added() const { return samples.added() + heap.added(); }

  Limits limits;
  Notes notes;
  CodeTable code{limits, notes};
  StackTable stacks{limits, code};
  WaitTable waits{limits, code};
  Ledger ledger;
  SampleTable samples;
  PathTable path;
  TallyTable section_tallies;
  TallyTable call_tallies;
  KeptCallTable kept_calls{limits, notes};
  PassTable passes{limits};
  HeapTable heap{limits, notes, ledger, stacks};
  std::vector<Index> probe_locations;  // By probe: kNone unless it needs one for a name or module.
  InternTable<SectionSet> section_sets;

  // Called whenever threads or accounts were renumbered, for whoever else holds their indexes.
  std::function<void(const LedgerMoves&)> on_ledger_moved = [](const LedgerMoves&) {};

  // Likewise for stacks and locks: it must show the visitor all that are held outside this class.
  std::function<void(const ReferenceVisitor&)> visit_outside = [](const ReferenceVisitor&) {};

 private:
  void Follow(const LedgerMoves& moves);
  void ShrinkLedger(std::size_t most_entries);
  void ShrinkTallies();
  std::size_t ledger_entries() const;
  std::size_t tally_bytes() const { return section_tallies.bytes() + call_tallies.bytes(); }

  // In epochs.cpp.
  void ShrinkSamples();
  void MakeRoomForNewCode();
  void ShrinkPaths();
  void ShrinkWaits();
  void CutRarePaths(std::size_t most_stacks, bool keeps_rare_leaves);
  void ForgetUnused(std::span<Index> more_locations = {});
  double path_fullness() const;

  std::size_t next_try_for_room_ = 0;   // In rows added, if the last one fell short.
  std::size_t unfoldable_entries_ = 0;  // What was left when folding last fell short.
  std::size_t unfoldable_tally_bytes_ = 0;
};

}  // namespace sampler::runtime
