// First steps of the input: from what the user named to files, and from those to one profile.
#pragma once

#include <string>
#include <vector>

#include "analysis/profile/profile.h"
#include "analysis/profile/status.h"

namespace sampler {

// A file stands for itself, a folder for the profiles in it (sorted by name), and no path at all
// for the newest profile in the current folder. Never returns an empty list.
absl::StatusOr<std::vector<std::string>> FindProfiles(const std::vector<std::string>& paths);

absl::StatusOr<Profile> LoadProfiles(const std::vector<std::string>& files);

}  // namespace sampler
