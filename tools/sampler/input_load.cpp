#include "input_load.h"

#include "analysis/profile/read.h"

namespace sampler {

absl::StatusOr<Profile> LoadProfiles(const std::vector<std::string>& files) {
  if (files.size() > 1) return Error("found ", files.size(), " profiles; name one");
  return ReadProfile(files.front());
}

}  // namespace sampler
