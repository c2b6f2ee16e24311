// Finds the profiles in a folder: files named sampler.*.json, and any other *.json that says near
// its start that it is one. Finding none is an error.
#pragma once

#include <string>
#include <vector>

#include "analysis/profile/status.h"

namespace sampler {

// Sorted by name.
absl::StatusOr<std::vector<std::string>> ProfilesIn(const std::string& folder);

absl::StatusOr<std::string> NewestProfileIn(const std::string& folder);

}  // namespace sampler
