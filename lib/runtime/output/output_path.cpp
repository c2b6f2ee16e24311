#include "runtime/output/output_path.h"

#include <sys/stat.h>

#include "runtime/sys/descriptor.h"

namespace sampler::runtime {
namespace {

constexpr std::string_view kJsonExtension = ".json";
constexpr std::string_view kPatternLetters = "ephr%";

// Leaves room for the rest of a file's name.
constexpr std::size_t kLongestProgramInName = 128;

std::string ExpandLetter(char letter, const ProcessInfo& process) {
  switch (letter) {
    case 'e':
      return process.program.substr(0, kLongestProgramInName);
    case 'p':
      return std::to_string(process.pid);
    case 'h':
      return process.host;
    case 'r':
      return std::to_string(process.rank.value_or(0));
    default:
      return {letter};
  }
}

// `letters` receives those that the pattern uses.
std::string Expand(std::string_view pattern, const ProcessInfo& process, std::string& letters) {
  std::string text;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '%' && i + 1 < pattern.size()) {
      letters += pattern[++i];
      text += ExpandLetter(pattern[i], process);
    } else {
      text += pattern[i];
    }
  }
  return text;
}

bool IsOwnFolder(const std::string& path) {
  struct stat status {};
  return Syscall(SYS_newfstatat, AT_FDCWD, path.c_str(), &status, 0) == 0 &&
         S_ISDIR(status.st_mode) && !IsSomeoneElsesLink(path);
}

}  // namespace

std::string OutputPath::FileName(std::string_view suffix) const {
  return std::string(stem).append(suffix).append(suffix.empty() ? std::string_view(extension)
                                                                : kJsonExtension);
}

OutputPath ResolveOutputPath(std::string_view pattern, const ProcessInfo& process) {
  std::string letters;
  std::string path = JoinPath(process.run_folder, Expand(pattern, process, letters));
  if (path.empty() || path.ends_with('/') || IsOwnFolder(path)) {
    path = JoinPath(path, Expand("sampler.%e.%p.json", process, letters));
  }

  OutputPath output{.stem = std::string(BaseName(path))};
  output.folder = path.substr(0, path.size() - output.stem.size());
  if (output.folder.size() > 1) output.folder.pop_back();
  if (output.folder.empty()) output.folder = ".";
  if (output.stem.ends_with(kJsonExtension)) {
    output.stem.resize(output.stem.size() - kJsonExtension.size());
    output.extension = kJsonExtension;
  }
  // Only one process of a run may have a name that doesn't tell it from the others.
  const auto uses = [&](char letter) { return letters.find(letter) != std::string::npos; };
  const bool is_distinct = uses('p') || (process.is_root && (!process.rank || uses('r')));
  if (!is_distinct && path != "/dev/null") {
    output.stem += "." + std::to_string(process.pid);
    output.extension = kJsonExtension;
  }
  output.has_pid = uses('p') || !is_distinct;
  return output;
}

std::optional<std::string> CheckOutputPattern(std::string_view pattern) {
  for (std::size_t i = pattern.find('%'); i != std::string_view::npos;
       i = pattern.find('%', i + 2)) {
    if (i + 1 == pattern.size() || kPatternLetters.find(pattern[i + 1]) == std::string_view::npos) {
      return "bad value SAMPLER_OUTPUT=" + std::string(pattern) +
             ": expected %e, %p, %h, %r or %% after a percent sign";
    }
  }
  return std::nullopt;
}

bool IsSomeoneElsesLink(const std::string& path) {
  struct stat status {};
  return Syscall(SYS_newfstatat, AT_FDCWD, path.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0 &&
         S_ISLNK(status.st_mode) && status.st_uid != 0 && status.st_uid != Syscall(SYS_geteuid);
}

}  // namespace sampler::runtime
