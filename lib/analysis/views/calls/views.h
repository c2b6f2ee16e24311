// The views of what was counted and timed exactly: calls and sections.
#pragma once

#include <vector>

#include "analysis/filter/slow_passes.h"
#include "analysis/profile/profile.h"
#include "analysis/render/sheet.h"

namespace sampler {

// A row for each function that was asked for, with all that qualifies its figures. `inlined` is
// the result of FindInlinedProbes.
Sheet CallTotalsSheet(const Profile& profile, const std::vector<bool>& inlined);

// A row for each kept call, in time order.
Sheet CallLogSheet(const Profile& profile);

// Where the time of a slow call or pass goes, beside that of a typical one. What differs most comes
// first.
Sheet SlowSheet(const Profile& profile, const std::vector<TimedThing>& things);

// A row for each section's name, over all threads, phases and processes.
Sheet SectionsSheet(const Profile& profile);

}  // namespace sampler
