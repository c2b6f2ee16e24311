#include "runtime/output/selection.h"

#include <algorithm>

namespace sampler::runtime {
namespace {

std::size_t FirstRowOf(const Recording& recording, Index first_account) {
  const std::deque<Row>& rows = recording.samples.rows();
  const auto is_earlier = [&](const Row& row) { return row.account < first_account; };
  return std::partition_point(rows.begin(), rows.end(), is_earlier) - rows.begin();
}

}  // namespace

Selection::Selection(Recording& recording, Index first)
    : first_phase(first),
      first_account(recording.ledger.FirstAccountOf(first)),
      first_row(FirstRowOf(recording, first_account)),
      threads(recording.ledger.threads.size()),
      waits(recording.waits.size()),
      locks(recording.waits.lock_names().size()),
      stacks(recording.stacks.size()),
      locations(recording.code.location_count()),
      functions(recording.code.function_count()),
      modules(recording.code.module_count()),
      section_sets(recording.section_sets.size()) {
  for (Index account = first_account; account < SizeOf(recording.ledger.accounts); ++account) {
    threads.Use(recording.ledger.accounts[account].thread);
  }
  UseStack(recording, StackTable::kUnsampledStack);
  const std::deque<Row>& rows = recording.samples.rows();
  std::for_each(rows.begin() + static_cast<std::ptrdiff_t>(first_row), rows.end(),
                [&](const Row& row) {
                  UseStack(recording, row.stack);
                  UseSectionSet(recording, row.section_set);
                  modes.Use(static_cast<Index>(row.mode));
                  if (!waits.Use(row.wait)) return;
                  const Wait& wait = recording.waits[row.wait];
                  locks.Use(wait.lock);
                  threads.Use(wait.holder_thread);
                  UseStack(recording, wait.holder_stack);
                });
  for (const Deadlock& deadlock : recording.waits.deadlocks()) {
    for (const DeadlockMember& member : deadlock.members) {
      threads.Use(member.thread);
      locks.Use(member.lock);
      UseStack(recording, member.stack);
    }
  }
  recording.section_tallies.ForEachFrom(
      first_account, [&](const TallyTable::Key& key, const Tally&) { sections.Use(key.subject); });
  recording.path.ForEachStep([&](const PathStep& step) {
    if (step.account < first_account) return;
    UseStack(recording, step.stack);
    UseSectionSet(recording, step.section_set);
    waits.Use(WaitOf(step, recording));
  });
  UseProbes(recording);
  recording.heap.ForEachRowFrom(first_phase, [&](const HeapRow& row) {
    has_heap_rows = true;
    threads.Use(recording.ledger.accounts[row.origin.account].thread);
    UseStack(recording, row.origin.stack);
    UseSectionSet(recording, row.origin.section_set);
  });
  for (Subset* subset : {&threads, &waits, &locks, &stacks, &locations, &functions, &modules,
                         &sections, &section_sets, &modes, &probes}) {
    subset->Number();
  }
}

void Selection::UseProbes(Recording& recording) {
  for (Index probe = 0; probe < SizeOf(recording.probe_locations); ++probe) {
    const Index location = recording.probe_locations[probe];
    if (g_probes[probe]->listed) probes.Use(probe);
    if (location != kNone)
      modules.Use(static_cast<Index>(recording.code.location(location).module));
  }
  recording.kept_calls.ForEachFrom(first_account, [&](Index /*probe*/, const CallRow& call) {
    UseStack(recording, call.stack);
  });
}

void Selection::UseSectionSet(const Recording& recording, Index set) {
  if (!section_sets.Use(set)) return;
  for (const SectionId section : recording.section_sets[set].members()) sections.Use(section);
}

void Selection::UseStack(Recording& recording, Index stack) {
  for (; stacks.Use(stack); stack = recording.stacks[stack].parent) {
    const Index location = recording.stacks[stack].location;
    if (!locations.Use(location)) continue;
    functions.Use(recording.code.FunctionOf(location));
    modules.Use(static_cast<Index>(recording.code.location(location).module));
  }
}

}  // namespace sampler::runtime
