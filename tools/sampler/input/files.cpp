#include "input/files.h"

#include <filesystem>

#include "analysis/merge/merger.h"
#include "analysis/profile/folder.h"
#include "analysis/profile/read.h"
#include "analysis/profile/validate.h"

namespace sampler {

absl::StatusOr<std::vector<std::string>> FindProfiles(const std::vector<std::string>& paths) {
  if (paths.empty()) {
    SAMPLER_ASSIGN_OR_RETURN(const std::string newest, NewestProfileIn("."));
    return std::vector{newest};
  }
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    std::error_code ignored;  // The reader explains what is wrong with a file.
    if (!std::filesystem::is_directory(path, ignored)) {
      files.push_back(path == "-" ? "/dev/stdin" : path);
      continue;
    }
    SAMPLER_ASSIGN_OR_RETURN(const std::vector<std::string> found, ProfilesIn(path));
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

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
