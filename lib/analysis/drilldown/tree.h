// `sampler tree`: a row for each node of the call tree.
#pragma once

#include "analysis/drilldown/call_tree.h"
#include "analysis/profile/clock.h"
#include "analysis/view/table.h"

namespace sampler {

Table TreeTable(const Profile& profile, Clock clock, const TreeOptions& options);

}  // namespace sampler
