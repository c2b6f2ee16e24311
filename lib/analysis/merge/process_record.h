// What one file says about one process, and the choice between files that overlap.
#pragma once

#include <cstddef>
#include <vector>

#include "analysis/profile/profile.h"

namespace sampler {

// A phase and the rows that belong to it.
struct PhaseRecord {
  Phase phase;
  Profile rows;  // Only the tables whose rows have a thread and a phase.
};

// Its indexes refer to tables that all records share.
struct ProcessRecord {
  Process process;
  std::vector<PhaseRecord> phases;
  std::vector<Ref<Thread>> threads;
  std::vector<Ref<Probe>> probes;
  std::vector<Deadlock> deadlocks;
  bool has_lines = false;
};

// Orders the records of one process from the most to the least trusted: the one written last comes
// first, and of two copies of a file the one that lost less to filters or gained source lines.
void SortNewestFirst(std::vector<ProcessRecord>& records);

struct ChosenPhase {
  std::size_t record = 0;
  PhaseRecord* rows = nullptr;
};

// Picks phases, in order, so that no phase number is in two of them and the most time is covered.
// A checkpoint holds the beginning of a phase that a later file holds whole, and a file may hold as
// one several phases that others hold apart. Between equals, the earlier record wins.
std::vector<ChosenPhase> ChoosePhases(std::vector<ProcessRecord>& records);

}  // namespace sampler
