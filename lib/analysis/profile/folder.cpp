#include "analysis/profile/folder.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <tuple>

#include "format/profile_format.h"

namespace sampler {
namespace {

std::string StartOf(const std::filesystem::path& path) {
  constexpr std::size_t kBytesToLookAt = 16384;
  std::string start(kBytesToLookAt, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), kBytesToLookAt);
  return start;
}

bool LooksLikeProfile(const std::filesystem::path& path) {
  if (path.extension() != ".json") return false;
  if (path.filename().string().starts_with("sampler.")) return true;
  const std::string start = StartOf(path);
  return start.find('"' + std::string(format::kFormatName) + '"') != std::string::npos &&
         start.find("\"$schema\"") == std::string::npos;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ProfilesIn(const std::string& folder) {
  std::vector<std::string> files;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code vanished;
    if (entry->is_regular_file(vanished) && LooksLikeProfile(entry->path())) {
      files.push_back(folder == "." ? entry->path().filename() : entry->path());
    }
  }
  if (error) return Error(folder, ": ", error.message());
  if (files.empty()) {
    return Error("no profile in ", folder == "." ? "this folder" : folder,
                 "; make one with `sampler run -- PROGRAM`");
  }
  std::sort(files.begin(), files.end());
  return files;
}

absl::StatusOr<std::string> NewestProfileIn(const std::string& folder) {
  SAMPLER_ASSIGN_OR_RETURN(const std::vector<std::string> files, ProfilesIn(folder));
  // File times are coarse. In a tie the exit file, whose name is shortest, was written last.
  const auto age_order = [](const std::string& file) {
    std::error_code vanished;
    return std::tuple(std::filesystem::last_write_time(file, vanished), -std::ssize(file));
  };
  return *std::max_element(files.begin(), files.end(), [&](const auto& left, const auto& right) {
    return age_order(left) < age_order(right);
  });
}

std::vector<std::string> ProfilesOfRunIn(const std::string& folder, const std::string& run) {
  std::vector<std::string> files = ProfilesIn(folder).value_or(std::vector<std::string>());
  std::erase_if(files, [&](const std::string& file) {
    const bool is_snapshot =
        file.find(".phase") != std::string::npos || file.find(".window") != std::string::npos;
    return is_snapshot || StartOf(file).find('"' + run + '"') == std::string::npos;
  });
  return files;
}

}  // namespace sampler
