#include "input/files.h"

#include <filesystem>

#include "analysis/profile/folder.h"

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

}  // namespace sampler
