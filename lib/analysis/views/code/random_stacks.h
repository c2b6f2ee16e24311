// `sampler stacks`: a few whole stacks, drawn at random in proportion to time, and the lines that
// several of them share. The sheet has a row for each frame.
#pragma once

#include <cstdint>

#include "analysis/measure/measure.h"
#include "analysis/render/sheet.h"

namespace sampler {

// The same seed draws the same stacks from the same profile, on any machine.
Sheet RandomStacksSheet(const Profile& profile, const Measure& measure, std::int64_t count,
                        std::int64_t seed);

}  // namespace sampler
