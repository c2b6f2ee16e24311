// How much of each function's CPU time is the kernel's, and for what.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "analysis/profile/profile.h"

namespace sampler {

struct SystemShare {
  std::optional<double> percent;  // Unknown unless enough samples tell, for most of the time.
  std::string_view cause;         // Empty unless one cause has most of the system time.
};

struct SystemShares {
  SystemShare self;
  SystemShare total;
};

std::vector<SystemShares> SystemSharesByFunction(const Profile& profile);

}  // namespace sampler
