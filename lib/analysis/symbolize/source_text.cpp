#include "analysis/symbolize/source_text.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <fstream>
#include <optional>
#include <set>

#include "analysis/profile/source_lines.h"
#include "analysis/symbolize/module_files.h"

namespace sampler {
namespace {

// A longer line is generated data, which nobody reads.
constexpr std::size_t kLongestSourceLine = 1000;

struct WantedSource {
  std::set<std::int64_t> lines;
  std::int64_t built_unix_us = 0;
};

std::vector<WantedSource> WantedSources(const Profile& profile) {
  const std::int64_t ran_unix_us = LastStartUnixUs(profile);
  std::vector<std::int64_t> built_unix_us;
  built_unix_us.reserve(profile.modules.size());
  for (const Module& module : profile.modules) {
    built_unix_us.push_back(
        std::min(ModifiedUnixUs(module.path).value_or(ran_unix_us), ran_unix_us));
  }
  std::vector<WantedSource> sources(profile.files.size());
  for (const Location& location : profile.locations) {
    if (location.file == kNone || location.line <= 0) continue;
    WantedSource& source = sources[location.file];
    source.lines.insert(location.line);
    const Ref<Module> module = profile.functions[location.function].module;
    source.built_unix_us =
        std::max(source.built_unix_us, module == kNone ? ran_unix_us : built_unix_us[module]);
  }
  return sources;
}

std::optional<std::string> FindUnder(const std::vector<std::string>& dirs, std::string_view tail) {
  while (true) {
    for (const std::string& dir : dirs) {
      std::string path = dir + "/" + std::string(tail);
      if (ModifiedUnixUs(path)) return path;
    }
    const std::size_t slash = tail.find('/');
    if (slash == std::string_view::npos) return std::nullopt;
    tail.remove_prefix(slash + 1);
  }
}

void ReadLinesAround(const std::string& path, const std::set<std::int64_t>& wanted,
                     SourceFile& file) {
  std::ifstream stream(path);
  file.lines.clear();
  std::string text;
  for (std::int32_t number = 1; std::getline(stream, text); ++number) {
    const auto next = wanted.lower_bound(number - kSourceContextLines);
    if (next == wanted.end()) break;
    if (*next > number + kSourceContextLines) continue;
    if (text.ends_with('\r')) text.pop_back();
    file.lines.push_back({.number = number, .text = text.substr(0, kLongestSourceLine)});
  }
}

}  // namespace

std::vector<std::string> AddSourceText(Profile& profile,
                                       const std::vector<std::string>& source_dirs) {
  std::vector<std::string> changed;
  const std::vector<WantedSource> sources = WantedSources(profile);
  for (std::size_t index = 0; index < sources.size(); ++index) {
    SourceFile& file = profile.files[index];
    const auto is_stored = [&](std::int32_t line) {
      return SourceTextAt(profile, static_cast<Index>(index), line) != nullptr;
    };
    if (std::ranges::all_of(sources[index].lines, is_stored)) continue;
    const std::optional<std::int64_t> modified = ModifiedUnixUs(file.path);
    const bool is_newer = modified > sources[index].built_unix_us;
    std::optional<std::string> elsewhere;
    if (!modified || is_newer) elsewhere = FindUnder(source_dirs, file.path);
    // Text that was stored earlier is worth more than all of a file that has changed since.
    if (!elsewhere && (!modified || (is_newer && !file.lines.empty()))) continue;
    if (is_newer && !elsewhere) changed.push_back(file.path);
    ReadLinesAround(elsewhere.value_or(file.path), sources[index].lines, file);
  }
  if (changed.empty()) return {};
  const std::string others =
      changed.size() > 1 ? absl::StrCat(" (like ", changed.size() - 1, " more)") : "";
  return {absl::StrCat(changed[0], others, " is newer than the build that ran, so its text may ",
                       "not be what ran; --source-dir can name an older copy.")};
}

}  // namespace sampler
