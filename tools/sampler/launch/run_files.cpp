#include "launch/run_files.h"

#include <absl/strings/str_replace.h>
#include <glob.h>

#include <optional>
#include <set>

#include "analysis/profile/files.h"
#include "analysis/profile/read.h"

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

// Orders a run's files: snapshots last, and otherwise by the start of their process.
using Place = std::pair<bool, std::int64_t>;

// Nothing if the file is not of this run.
std::optional<Place> PlaceInRun(const std::string& path, const std::string& token,
                                std::filesystem::file_time_type start) {
  // Spares us reading old profiles. A file server's clock may differ from ours.
  constexpr std::chrono::minutes kClockSlack(10);
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error) ||
      std::filesystem::last_write_time(path, error) < start - kClockSlack) {
    return std::nullopt;
  }
  const absl::StatusOr<std::string> contents = ReadFile(path);
  if (!contents.ok() || !contents->starts_with('{') ||
      contents->find('"' + token + '"') == std::string::npos) {
    return std::nullopt;
  }
  const absl::StatusOr<Profile> profile = ParseProfile(*contents);
  if (!profile.ok()) return Place(true, 0);  // Whoever reads it will say what is wrong.
  const Process& process = profile->processes.front();
  return Place(process.ended_by == format::kEndedBySnapshot, process.start_unix_us);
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
  std::set<std::pair<Place, std::string>> placed;
  for (const std::string& pattern : patterns) {
    for (const std::string& path : Matches(pattern)) {
      if (const auto place = PlaceInRun(path, token, start)) placed.emplace(*place, path);
    }
  }
  std::vector<std::string> files;
  files.reserve(placed.size());
  for (const auto& [place, path] : placed) files.push_back(path);
  return files;
}

}  // namespace sampler
