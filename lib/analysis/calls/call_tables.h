// The tables of `sampler calls`.
#pragma once

#include <vector>

#include "analysis/profile/profile.h"
#include "analysis/view/table.h"

namespace sampler {

// A row for each function that was asked for, with all that qualifies its figures. `inlined` is
// the result of FindInlinedProbes.
Table CallTotalsTable(const Profile& profile, const std::vector<bool>& inlined);

// A row for each kept call, in time order.
Table CallLogTable(const Profile& profile);

}  // namespace sampler
