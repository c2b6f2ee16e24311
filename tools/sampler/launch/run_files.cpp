#include "launch/run_files.h"

#include <absl/strings/str_replace.h>
#include <glob.h>

#include <set>

#include "analysis/profile/files.h"

namespace sampler {
namespace {

std::string GlobOf(const std::string& output) {
  return absl::StrReplaceAll(output, {{"\\", "\\\\"},
                                      {"*", "\\*"},
                                      {"?", "\\?"},
                                      {"[", "\\["},
                                      {"%%", "%"},
                                      {"%e", "*"},
                                      {"%p", "*"},
                                      {"%h", "*"},
                                      {"%r", "*"}});
}

std::vector<std::string> Matches(const std::string& pattern) {
  glob_t found{};
  glob(pattern.c_str(), 0, nullptr, &found);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

bool BelongsToRun(const std::string& path, const std::string& token,
                  std::filesystem::file_time_type start) {
  // Spares us reading old profiles. A file server's clock may differ from ours.
  constexpr std::chrono::minutes kClockSlack(10);
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error) ||
      std::filesystem::last_write_time(path, error) < start - kClockSlack) {
    return false;
  }
  const absl::StatusOr<std::string> contents = ReadFile(path);
  return contents.ok() && contents->starts_with('{') &&
         contents->find('"' + token + '"') != std::string::npos;
}

}  // namespace

std::vector<std::string> FindRunFiles(const std::string& output, const std::string& token,
                                      std::filesystem::file_time_type start) {
  // `output` is a folder, or else a file whose name gets a pid, .exec<N> or .phase<N> inserted.
  std::string as_file = GlobOf(output);
  std::vector<std::string> patterns = {as_file + (as_file.ends_with('/') ? "" : "/") +
                                       "sampler.*.json"};
  if (!as_file.ends_with('/')) {
    if (as_file.ends_with(".json")) as_file.resize(as_file.rfind('.'));
    patterns.push_back(as_file);
    patterns.push_back(as_file + ".*");
  }
  std::set<std::string> files;
  for (const std::string& pattern : patterns) {
    for (const std::string& path : Matches(pattern)) {
      if (BelongsToRun(path, token, start)) files.insert(path);
    }
  }
  return {files.begin(), files.end()};
}

}  // namespace sampler
