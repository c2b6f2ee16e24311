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
#include "analysis/merge/process_record.h"
#include "analysis/merge/row_copier.h"

namespace sampler {
namespace {

template <typename Row>
std::vector<Index> IndexesOf(const std::vector<Row>& table) {
  std::vector<Index> indexes(table.size());
  std::iota(indexes.begin(), indexes.end(), 0);
  return indexes;
}

template <typename Row>
std::vector<Index> SortedByIdentity(std::vector<Index> indexes, const std::vector<Row>& table) {
  std::ranges::sort(indexes, {}, [&](Index index) { return IdentityOf(table[index]); });
  return indexes;
}

template <typename Row>
void DistributeByPhase(const std::vector<Row>& rows, std::vector<Row> PhaseRecord::*table,
                       RowCopier& copier, std::vector<PhaseRecord>& phases) {
  for (Row row : rows) {
    copier.Repoint(row);
    (phases[row.phase].*table).push_back(std::move(row));
  }
  for (PhaseRecord& phase : phases) (phase.*table).shrink_to_fit();
}

// A record for each process of `profile`.
std::vector<ProcessRecord> SplitByProcess(const Profile& profile, RowCopier& copier) {
  std::vector<PhaseRecord> phases;
  phases.reserve(profile.phases.size());
  for (const Phase& phase : profile.phases) phases.push_back({.phase = phase});
  DistributeByPhase(profile.samples, &PhaseRecord::samples, copier, phases);
  DistributeByPhase(profile.thread_totals, &PhaseRecord::thread_totals, copier, phases);
  DistributeByPhase(profile.section_totals, &PhaseRecord::section_totals, copier, phases);
  DistributeByPhase(profile.call_totals, &PhaseRecord::call_totals, copier, phases);
  DistributeByPhase(profile.calls, &PhaseRecord::calls, copier, phases);

  std::vector<ProcessRecord> records;
  records.reserve(profile.processes.size());
  for (const Process& process : profile.processes) {
    records.push_back({.process = process, .has_lines = !profile.files.empty()});
  }
  for (PhaseRecord& phase : phases) records[phase.phase.process].phases.push_back(std::move(phase));
  for (const Index thread : IndexesOf(profile.threads)) {
    records[profile.threads[thread].process].threads.push_back(copier.CopyThread(thread));
  }
  for (Deadlock deadlock : profile.deadlocks) {
    if (deadlock.members.empty()) continue;
    const Index process = profile.threads[deadlock.members.front().thread].process;
    copier.Repoint(deadlock);
    records[process].deadlocks.push_back(std::move(deadlock));
  }
  std::vector<Index> probes;
  for (const Index probe : IndexesOf(profile.probes)) probes.push_back(copier.CopyProbe(probe));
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
    for (const Note& note : record.process.notes) {
      if (std::ranges::count(process.notes, note.code, &Note::code) == 0) {
        process.notes.push_back(note);
      }
    }
  }
  return process;
}

// Takes `rows` by value, so that their memory is released as the merged table grows.
template <typename Row>
void AppendRows(std::vector<Row> rows, Index phase, RowCopier& copier, std::vector<Row>& table) {
  for (Row& row : rows) {
    copier.Repoint(row);
    row.phase = phase;
    table.push_back(std::move(row));
  }
}

void AppendPhase(PhaseRecord& rows, RowCopier& copier, Index process, Profile& merged) {
  const auto phase = static_cast<Index>(merged.phases.size());
  merged.phases.push_back(rows.phase);
  merged.phases.back().process = process;
  AppendRows(std::move(rows.samples), phase, copier, merged.samples);
  AppendRows(std::move(rows.thread_totals), phase, copier, merged.thread_totals);
  AppendRows(std::move(rows.section_totals), phase, copier, merged.section_totals);
  AppendRows(std::move(rows.call_totals), phase, copier, merged.call_totals);
  AppendRows(std::move(rows.calls), phase, copier, merged.calls);
}

// A deadlock lasts, so every later snapshot holds it again.
void AppendDeadlocks(const std::vector<ProcessRecord>& records, RowCopier& copier,
                     Profile& merged) {
  std::set<std::set<Index>> seen;
  for (const ProcessRecord& record : records) {
    for (Deadlock deadlock : record.deadlocks) {
      std::set<Index> threads;
      for (const Deadlock::Member& member : deadlock.members) threads.insert(member.thread);
      if (!seen.insert(threads).second) continue;
      copier.Repoint(deadlock);
      merged.deadlocks.push_back(std::move(deadlock));
    }
  }
}

std::vector<Index> Gather(const std::vector<ProcessRecord>& records,
                          std::vector<Index> ProcessRecord::*list) {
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
  for (const Index module : IndexesOf(profile.modules)) copier.CopyModule(module);
  for (const Index section : IndexesOf(profile.sections)) copier.CopySection(section);
  std::vector<ProcessRecord> records = SplitByProcess(profile, copier);
  for (const Index process : IndexesOf(records)) {
    state_->records_by_process[copier.CopyProcess(process)].push_back(std::move(records[process]));
  }
  state_->sample_rows += profile.samples.size();
}

Profile ProfileMerger::Finish() && {
  const Profile& shared = state_->shared.profile();
  DistinctRows result;
  Profile& merged = result.profile();
  merged.samples.reserve(state_->sample_rows);
  RowCopier copier(shared, result);
  for (const Index module : SortedByIdentity(IndexesOf(shared.modules), shared.modules)) {
    copier.CopyModule(module);
  }
  for (const Index section : SortedByIdentity(IndexesOf(shared.sections), shared.sections)) {
    copier.CopySection(section);
  }

  for (const Index index : SortedByIdentity(IndexesOf(shared.processes), shared.processes)) {
    std::vector<ProcessRecord> records = std::move(state_->records_by_process[index]);
    const std::vector<ChosenPhase> phases = DropSupersededRecords(records);
    const Index process = copier.CopyProcess(index);
    merged.processes[process] = DescribeProcess(records);
    const std::vector<Index> threads = Gather(records, &ProcessRecord::threads);
    for (const Index thread : SortedByIdentity(threads, shared.threads)) copier.CopyThread(thread);
    const std::vector<Index> probes = Gather(records, &ProcessRecord::probes);
    for (const Index probe : SortedByIdentity(probes, shared.probes)) copier.CopyProbe(probe);
    for (const ChosenPhase& phase : phases) AppendPhase(*phase.rows, copier, process, merged);
    AppendDeadlocks(records, copier, merged);
  }
  state_.reset();
  malloc_trim(0);  // The records were many small blocks, which glibc would keep.
  return std::move(merged);
}

}  // namespace sampler
