// `sampler tree`: a row for each node of the call tree.
#pragma once

#include "analysis/measure/measure.h"
#include "analysis/render/sheet.h"
#include "analysis/views/code/call_tree.h"

namespace sampler {

Sheet TreeSheet(const Profile& profile, const Measure& measure, const TreeOptions& options);

}  // namespace sampler
