// `sampler report --by line|file|module`.
#pragma once

#include <cstdint>

#include "analysis/profile/clock.h"
#include "analysis/view/table.h"

namespace sampler {

enum class Grouping : std::uint8_t { kLine, kFile, kModule };

// Self and total time of each group, the largest self time first; the summary is left empty. Code
// whose group is unknown falls back to the next larger thing that is known, so all time is shown.
Table GroupsTable(const Profile& profile, Clock clock, Grouping grouping);

}  // namespace sampler
