// A folder that any user may write to, removed with the object.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sampler::test {

class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const std::string& path() const { return path_; }
  std::string operator/(std::string_view name) const { return path_ + "/" + std::string(name); }

  // Creates the file and any folders on the way to it, and returns its path.
  std::string Write(std::string_view name, std::string_view contents) const;
  std::string Read(std::string_view name) const;

  // The sorted paths that match a glob, such as "sampler.*.json".
  std::vector<std::string> Find(std::string_view pattern) const;

 private:
  std::string path_;
};

}  // namespace sampler::test
