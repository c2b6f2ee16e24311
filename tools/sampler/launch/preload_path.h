// A path to libsampler.so that LD_PRELOAD can hold.
#pragma once

#include <filesystem>
#include <string>

#include "analysis/profile/status.h"

namespace sampler {

// LD_PRELOAD splits at spaces and colons and has no quoting. A library whose path has one is
// reached through a link in a temporary folder, which lasts as long as this object.
class PreloadPath {
 public:
  PreloadPath() = default;
  PreloadPath(const PreloadPath&) = delete;
  PreloadPath& operator=(const PreloadPath&) = delete;
  ~PreloadPath();

  // Looks beside this executable, and in ../lib from it.
  absl::Status Find();

  const std::string& path() const { return path_; }

 private:
  absl::Status LinkTo(const std::filesystem::path& library);

  std::string path_;
  std::filesystem::path link_folder_;
};

}  // namespace sampler
