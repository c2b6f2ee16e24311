// --debug-dir and --source-dir, and a Symbolizer that shows its progress on a terminal.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "analysis/profile/status.h"
#include "analysis/symbolize/symbolize.h"
#include "cli/flags.h"
#include "input/progress_line.h"

namespace sampler {

class SymbolFlags {
 public:
  void Declare(Flags& flags);

  // Returns the Symbolizer's notes. Fails if a flag names no folder.
  absl::StatusOr<std::vector<std::string>> Symbolize(Profile& profile, CodeDetail detail) const;

  // One for all the profiles that a command reads.
  Symbolizer& symbolizer() const;

  const std::vector<std::string>& debug_dirs() const { return debug_dirs_; }

 private:
  std::vector<std::string> debug_dirs_;
  std::vector<std::string> source_dirs_;
  mutable ProgressLine progress_;
  mutable std::unique_ptr<Symbolizer> symbolizer_;
};

}  // namespace sampler
