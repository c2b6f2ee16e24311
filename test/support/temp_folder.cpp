#include "support/temp_folder.h"

#include <glob.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "analysis/profile/files.h"
#include "support/value_of.h"

namespace sampler::test {

TempFolder::TempFolder() : path_(std::filesystem::temp_directory_path() / "sampler-test-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("can't create " + path_);
  std::filesystem::permissions(path_, std::filesystem::perms::all);
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TempFolder::Write(std::string_view name, std::string_view contents) const {
  const std::filesystem::path file = *this / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << contents;
  return file;
}

std::string TempFolder::Read(std::string_view name) const {
  return ValueOf(ReadFile(*this / name));
}

std::vector<std::string> TempFolder::Find(std::string_view pattern) const {
  glob_t found{};
  glob((*this / pattern).c_str(), 0, nullptr, &found);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

}  // namespace sampler::test
