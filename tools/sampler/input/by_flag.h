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
  void Declare(Flags& flags) {
    flags.Choice("--by", {"function", "line", "file", "module"}, by_,
                 "What a row stands for (default function)");
  }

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
