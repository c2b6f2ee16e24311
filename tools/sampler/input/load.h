// Second step of the input: from files to one profile.
#pragma once

#include <string>
#include <vector>

#include "analysis/profile/profile.h"
#include "analysis/profile/status.h"

namespace sampler {

absl::StatusOr<Profile> LoadProfiles(const std::vector<std::string>& files);

}  // namespace sampler
