#include "analysis/views/run/phase_rows.h"

#include <algorithm>

#include "analysis/views/run/thread_totals.h"

namespace sampler {

std::vector<PhaseTotals> TotalsByPhase(const Profile& profile) {
  std::vector<PhaseTotals> phases(profile.phases.size());
  for (Ref<Phase> phase = 0; phase < std::ssize(phases); ++phase) phases[phase].phase = phase;
  for (const ThreadTotals& totals : profile.thread_totals) {
    AddTotals(phases[totals.phase].totals, totals);
  }
  return phases;
}

std::vector<Column> PhaseColumns(const Profile& profile) {
  const auto is_folded = [](const Phase& phase) { return phase.last_number > phase.number; };
  const auto is_named = [](const Phase& phase) { return !phase.name.empty(); };
  return {{"phase", Kind::kId},
          {"last_phase", Kind::kId, /*in_text=*/std::ranges::any_of(profile.phases, is_folded)},
          {"name", Kind::kText, /*in_text=*/std::ranges::any_of(profile.phases, is_named)},
          {"pid", Kind::kId, /*in_text=*/profile.processes.size() > 1}};
}

Row PhaseCells(const Profile& profile, const Phase& phase) {
  return {phase.number, phase.last_number, phase.name, profile.processes[phase.process].pid};
}

}  // namespace sampler
