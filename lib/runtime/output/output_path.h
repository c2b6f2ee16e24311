// Where SAMPLER_OUTPUT puts a process's files.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/output/process_info.h"

namespace sampler::runtime {

struct OutputPath {
  std::string folder;
  std::string stem;
  std::string extension;  // Of the plain name; one with a suffix always ends in ".json".

  bool has_pid = false;  // Then a file of that name is another process's, not an earlier try.

  // For a suffix such as ".exec1.phase2".
  std::string FileName(std::string_view suffix) const;
};

OutputPath ResolveOutputPath(std::string_view pattern, const ProcessInfo& process);

// Why a pattern can't be used, if it can't.
std::optional<std::string> CheckOutputPattern(std::string_view pattern);

// Whether the path is a symbolic link of another user's, root aside.
bool IsSomeoneElsesLink(const std::string& path);

}  // namespace sampler::runtime
