// Writes the whole model as a profile that ReadProfile reads back unchanged.
#pragma once

#include <string>

#include "analysis/profile/profile.h"
#include "analysis/profile/status.h"

namespace sampler {

std::string ProfileToJson(const Profile& profile);

absl::Status WriteProfile(const Profile& profile, const std::string& path);

}  // namespace sampler
