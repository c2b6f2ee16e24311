// --by function|line|file|module, for the views that sum time by any of them.
#pragma once

#include <optional>
#include <string>

#include "analysis/views/code/views.h"
#include "cli/flags.h"
#include "input/refine.h"

namespace sampler {

class ByFlag {
 public:
  // The command looks for any of `more` itself, with Is().
  void Declare(Flags& flags, const std::vector<std::string>& more = {}) {
    std::vector<std::string> choices = {"function", "line", "file", "module"};
    choices.insert(choices.end(), more.begin(), more.end());
    flags.Choice("--by", choices, by_, "What a row stands for (default function)");
  }

  bool Is(std::string_view choice) const { return by_ == choice; }

  // Empty for functions.
  std::optional<Grouping> grouping() const {
    if (by_ == "line") return Grouping::kLine;
    if (by_ == "file") return Grouping::kFile;
    if (by_ == "module") return Grouping::kModule;
    return std::nullopt;
  }

  CodeNeeds Needs() const {
    return by_ == "line" || by_ == "file" ? kSourceWithInlining : CodeNeeds();
  }

 private:
  std::string by_;
};

}  // namespace sampler
