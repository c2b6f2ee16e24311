// The columns that name a phase, shared by `sampler phases` and `sampler stat`.
#pragma once

#include <vector>

#include "analysis/profile/profile.h"
#include "analysis/render/sheet.h"

namespace sampler {

inline constexpr std::size_t kPhaseRowsInText = 30;

struct PhaseTotals {
  Ref<Phase> phase = 0;
  ThreadTotals totals;
};

// The sum over threads for each phase, in the profile's order.
std::vector<PhaseTotals> TotalsByPhase(const Profile& profile);

// phase, last_phase, name and pid. Text shows the last three only where they tell something.
std::vector<Column> PhaseColumns(const Profile& profile);
Row PhaseCells(const Profile& profile, const Phase& phase);

}  // namespace sampler
