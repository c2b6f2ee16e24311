#include "input/load.h"

#include "analysis/merge/merger.h"
#include "analysis/profile/read.h"
#include "analysis/profile/validate.h"

namespace sampler {

absl::StatusOr<Profile> LoadProfiles(const std::vector<std::string>& files) {
  if (files.size() == 1) return ReadProfile(files.front());
  ProfileMerger merger;
  for (const std::string& file : files) {
    SAMPLER_ASSIGN_OR_RETURN(const Profile profile, ReadProfile(file));
    merger.Add(profile);
  }
  Profile merged = std::move(merger).Finish();
  // Sums that fit in each file may not fit in all of them together.
  if (const absl::Status status = Validate(merged); !status.ok()) {
    return Error("can't merge these ", files.size(), " profiles: ", status.message());
  }
  return merged;
}

}  // namespace sampler
