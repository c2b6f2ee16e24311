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

// Those, other than snapshots and windows, that name this run near their start. There may be none.
std::vector<std::string> ProfilesOfRunIn(const std::string& folder, const std::string& run);

}  // namespace sampler
