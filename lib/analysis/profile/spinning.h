// CPU time in which a thread only waits.
#pragma once

#include <string_view>
#include <vector>

#include "analysis/profile/profile.h"

namespace sampler {

inline constexpr std::string_view kSpinning = "spinning";

// For each sample, whether it is in a loop around the CPU's pause instruction, or yields its core.
std::vector<bool> SpinningSamples(const Profile& profile);

}  // namespace sampler
