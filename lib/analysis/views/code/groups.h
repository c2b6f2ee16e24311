// Time by line, file or module instead of by function.
#pragma once

#include <cstdint>

#include "analysis/measure/measure.h"
#include "analysis/render/sheet.h"

namespace sampler {

enum class Grouping : std::uint8_t { kLine, kFile, kModule };

// Self and total time of each group, the largest self time first; the summary is left empty. Code
// whose group is unknown falls back to the next larger thing that is known, so all time is shown.
Sheet GroupsSheet(const Profile& profile, const Measure& measure, Grouping grouping);

// A profile whose functions are the groups, for a view that knows only functions.
Profile GroupsAsFunctions(Profile profile, Grouping grouping);

}  // namespace sampler
