// Inputs are copied into shared tables in the order that they arrive. Finish() then copies the
// chosen phases out again in an order that depends on their content alone.
#include "analysis/merge/merger.h"

#include <malloc.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>
#include <vector>

#include "analysis/merge/distinct_rows.h"
#include "analysis/merge/heap_seams.h"
#include "analysis/merge/process_record.h"
#include "analysis/merge/row_copier.h"

namespace sampler {
namespace {

template <typename Row>
std::vector<Ref<Row>> RowsOf(const Table<Row>& table) {
  std::vector<Ref<Row>> rows(table.size());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

template <typename Row>
std::vector<Ref<Row>> SortedByIdentity(std::vector<Ref<Row>> rows, const Table<Row>& table) {
  std::sort(rows.begin(), rows.end(), [&](Ref<Row> left, Ref<Row> right) {
    return IdentityOf(table[left]) < IdentityOf(table[right]);
  });
  return rows;
}

template <typename Row>
void CopyAll(const std::vector<Ref<Row>>& rows, RowCopier& copier) {
  for (const Ref<Row> row : rows) copier.Copy(row);
}

// A record for each process of `profile`.
std::vector<ProcessRecord> SplitByProcess(const Profile& profile, RowCopier& copier) {
  std::vector<PhaseRecord> phases;
  phases.reserve(profile.phases.size());
  for (const Phase& phase : profile.phases) phases.push_back({.phase = phase});
  ForEachTableOfThreads(profile, [&]<typename Row>(const Table<Row>& table) {
    for (Row row : table) {
      copier.Repoint(row);
      TableOf<Row>(phases[row.phase].rows).push_back(std::move(row));
    }
    for (PhaseRecord& phase : phases) TableOf<Row>(phase.rows).shrink_to_fit();
  });

  std::vector<ProcessRecord> records;
  records.reserve(profile.processes.size());
  for (const Process& process : profile.processes) {
    records.push_back({.process = process, .has_lines = !profile.files.empty()});
  }
  for (PhaseRecord& phase : phases) records[phase.phase.process].phases.push_back(std::move(phase));
  for (const Ref<Thread> thread : RowsOf(profile.threads)) {
    records[profile.threads[thread].process].threads.push_back(copier.Copy(thread));
  }
  for (Deadlock deadlock : profile.deadlocks) {
    if (deadlock.members.empty()) continue;
    const Ref<Process> process = profile.threads[deadlock.members.front().thread].process;
    copier.Repoint(deadlock);
    records[process].deadlocks.push_back(std::move(deadlock));
  }
  std::vector<Ref<Probe>> probes;
  for (const Ref<Probe> probe : RowsOf(profile.probes)) probes.push_back(copier.Copy(probe));
  for (ProcessRecord& record : records) record.probes = probes;
  return records;
}

// Drops the records that add no phase to the newest one's, and returns the phases to keep.
std::vector<ChosenPhase> DropSupersededRecords(std::vector<ProcessRecord>& records) {
  SortNewestFirst(records);
  std::vector<bool> is_needed(records.size());
  is_needed.front() = true;
  for (const ChosenPhase& chosen : ChoosePhases(records)) is_needed[chosen.record] = true;
  std::vector<ProcessRecord> needed;
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (is_needed[i]) needed.push_back(std::move(records[i]));
  }
  records = std::move(needed);
  return ChoosePhases(records);
}

// The newest record's description, with the limits that hold for the others' data.
Process DescribeProcess(const std::vector<ProcessRecord>& records) {
  Process process = records.front().process;
  for (const ProcessRecord& record : records) {
    process.time_resolution_ns =
        std::max(process.time_resolution_ns, record.process.time_resolution_ns);
    process.passes_from_ns = std::max(process.passes_from_ns, record.process.passes_from_ns);
    process.heap_every_bytes = std::max(process.heap_every_bytes, record.process.heap_every_bytes);
    for (const Note& note : record.process.notes) {
      if (std::ranges::count(process.notes, note.code, &Note::code) == 0) {
        process.notes.push_back(note);
      }
    }
  }
  return process;
}

void AppendPhase(PhaseRecord& record, RowCopier& copier, Ref<Process> process, Profile& merged) {
  const Ref<Phase> phase = merged.phases.size();
  merged.phases.push_back(record.phase);
  merged.phases.back().process = process;
  ForEachTableOfThreads(record.rows, [&]<typename Row>(Table<Row>& table) {
    // Taken out, so that their memory is released as the merged table grows.
    for (Row& row : std::exchange(table, {})) {
      copier.Repoint(row);
      row.phase = phase;
      TableOf<Row>(merged).push_back(std::move(row));
    }
  });
}

// A deadlock lasts, so every later snapshot holds it again.
void AppendDeadlocks(const std::vector<ProcessRecord>& records, RowCopier& copier,
                     Profile& merged) {
  std::set<std::set<Index>> seen;
  for (const ProcessRecord& record : records) {
    for (Deadlock deadlock : record.deadlocks) {
      std::set<Index> threads;
      for (const DeadlockMember& member : deadlock.members) threads.insert(member.thread);
      if (!seen.insert(threads).second) continue;
      copier.Repoint(deadlock);
      merged.deadlocks.push_back(std::move(deadlock));
    }
  }
}

template <typename Row>
std::vector<Ref<Row>> Gather(const std::vector<ProcessRecord>& records,
                             std::vector<Ref<Row>> ProcessRecord::*list) {
  std::set<Index> all;
  for (const ProcessRecord& record : records)
    all.insert((record.*list).begin(), (record.*list).end());
  return {all.begin(), all.end()};
}

}  // namespace

struct ProfileMerger::State {
  DistinctRows shared;
  std::map<Index, std::vector<ProcessRecord>> records_by_process;
  std::size_t sample_rows = 0;
};

ProfileMerger::ProfileMerger() : state_(std::make_unique<State>()) {}
ProfileMerger::~ProfileMerger() = default;

void ProfileMerger::Add(const Profile& profile) {
  RowCopier copier(profile, state_->shared);
  CopyAll(RowsOf(profile.modules), copier);
  CopyAll(RowsOf(profile.sections), copier);
  std::vector<ProcessRecord> records = SplitByProcess(profile, copier);
  for (const Ref<Process> process : RowsOf(profile.processes)) {
    state_->records_by_process[copier.Copy(process)].push_back(std::move(records[process]));
  }
  state_->sample_rows += profile.samples.size();
}

Profile ProfileMerger::Finish() && {
  const Profile& shared = state_->shared.profile();
  DistinctRows result;
  Profile& merged = result.profile();
  merged.samples.reserve(state_->sample_rows);
  RowCopier copier(shared, result);
  CopyAll(SortedByIdentity(RowsOf(shared.modules), shared.modules), copier);
  CopyAll(SortedByIdentity(RowsOf(shared.sections), shared.sections), copier);

  for (const Ref<Process> index : SortedByIdentity(RowsOf(shared.processes), shared.processes)) {
    std::vector<ProcessRecord> records = std::move(state_->records_by_process[index]);
    const std::vector<ChosenPhase> phases = DropSupersededRecords(records);
    CutHeapAtSeams(records, phases);
    const Ref<Process> process = copier.Copy(index);
    merged.processes[process] = DescribeProcess(records);
    CopyAll(SortedByIdentity(Gather(records, &ProcessRecord::threads), shared.threads), copier);
    CopyAll(SortedByIdentity(Gather(records, &ProcessRecord::probes), shared.probes), copier);
    for (const ChosenPhase& phase : phases) AppendPhase(*phase.rows, copier, process, merged);
    AppendDeadlocks(records, copier, merged);
  }
  state_.reset();
  malloc_trim(0);  // The records were many small blocks, which glibc would keep.
  return std::move(merged);
}

}  // namespace sampler
