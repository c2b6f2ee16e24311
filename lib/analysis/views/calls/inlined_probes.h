// A probe sits at a function's entry, so it misses the copies that the compiler inlined.
#pragma once

#include <vector>

#include "analysis/profile/profile.h"
#include "analysis/symbolize/symbolize.h"

namespace sampler {

// For each probe, whether its module's debug info shows such copies. A name that matched no
// function is looked up in the program, where inlining may have left nothing else of it.
std::vector<bool> FindInlinedProbes(const Profile& profile, Symbolizer& symbolizer);

}  // namespace sampler
