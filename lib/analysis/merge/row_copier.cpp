#include "analysis/merge/row_copier.h"

#include <algorithm>

namespace sampler {

RowCopier::RowCopier(const Profile& from, DistinctRows& to)
    : from_(from), to_(to), stacks_(from.stacks.size(), kNone) {}

template <typename Row>
Index RowCopier::Copy(std::vector<Row> Profile::*table, std::vector<Index>& copies, Index index) {
  if (index == kNone) return kNone;
  const std::vector<Row>& rows = from_.*table;
  if (copies.empty()) copies.resize(rows.size(), kNone);
  if (copies[index] == kNone) {
    Row row = rows[index];
    Repoint(row);
    copies[index] = to_.Add(table, row);
  }
  return copies[index];
}

Index RowCopier::CopyProcess(Index index) { return Copy(&Profile::processes, processes_, index); }
Index RowCopier::CopyThread(Index index) { return Copy(&Profile::threads, threads_, index); }
Index RowCopier::CopyModule(Index index) { return Copy(&Profile::modules, modules_, index); }
Index RowCopier::CopySection(Index index) { return Copy(&Profile::sections, sections_, index); }
Index RowCopier::CopyProbe(Index index) { return Copy(&Profile::probes, probes_, index); }

// A loop, because a stack can be deeper than recursion could follow.
Index RowCopier::CopyStack(Index index) {
  std::vector<Index> uncopied;
  for (; index != kNone && stacks_[index] == kNone; index = from_.stacks[index].parent) {
    uncopied.push_back(index);
  }
  Index copy = index == kNone ? kNone : stacks_[index];
  for (; !uncopied.empty(); uncopied.pop_back()) {
    const Index location = from_.stacks[uncopied.back()].location;
    const Stack row{.parent = copy, .location = Copy(&Profile::locations, locations_, location)};
    copy = stacks_[uncopied.back()] = to_.Add(&Profile::stacks, row);
  }
  return copy;
}

void RowCopier::Repoint(Thread& row) { row.process = CopyProcess(row.process); }

void RowCopier::Repoint(Function& row) { row.module = CopyModule(row.module); }

void RowCopier::Repoint(Location& row) {
  row.function = Copy(&Profile::functions, functions_, row.function);
  row.file = Copy(&Profile::files, files_, row.file);
}

void RowCopier::Repoint(Wait& row) {
  row.lock = Copy(&Profile::locks, locks_, row.lock);
  row.holder_thread = CopyThread(row.holder_thread);
  row.holder_stack = CopyStack(row.holder_stack);
}

void RowCopier::Repoint(std::vector<Index>& section_set) {
  for (Index& section : section_set) section = CopySection(section);
  std::ranges::sort(section_set);
}

void RowCopier::Repoint(Sample& row) {
  row.thread = CopyThread(row.thread);
  row.stack = CopyStack(row.stack);
  row.wait = Copy(&Profile::waits, waits_, row.wait);
  row.section_set = Copy(&Profile::section_sets, section_sets_, row.section_set);
}

void RowCopier::Repoint(ThreadTotals& row) { row.thread = CopyThread(row.thread); }

void RowCopier::Repoint(SectionTotals& row) {
  row.section = CopySection(row.section);
  row.thread = CopyThread(row.thread);
}

void RowCopier::Repoint(CallTotals& row) {
  row.probe = CopyProbe(row.probe);
  row.thread = CopyThread(row.thread);
}

void RowCopier::Repoint(Call& row) {
  row.probe = CopyProbe(row.probe);
  row.thread = CopyThread(row.thread);
  row.stack = CopyStack(row.stack);
}

void RowCopier::Repoint(Deadlock& row) {
  for (Deadlock::Member& member : row.members) {
    member.thread = CopyThread(member.thread);
    member.stack = CopyStack(member.stack);
    member.lock = Copy(&Profile::locks, locks_, member.lock);
  }
}

}  // namespace sampler
