// Reads a profile's JSON into the model. What comes back has passed Validate.
#pragma once

#include <string>
#include <string_view>

#include "analysis/profile/profile.h"
#include "analysis/profile/status.h"

namespace sampler {

// An error's message starts with the path and names the cause.
absl::StatusOr<Profile> ReadProfile(const std::string& path);

absl::StatusOr<Profile> ParseProfile(std::string_view json);

}  // namespace sampler
