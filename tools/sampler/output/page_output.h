// Writes the HTML page of a profile, for `sampler html` and `sampler run --html`.
#pragma once

#include <string>

#include "analysis/profile/status.h"
#include "cli/flags.h"
#include "input/input.h"

namespace sampler {

class PageOutput {
 public:
  // Declares --no-source.
  void Declare(Flags& flags);

  // What to load the input with.
  CodeNeeds needs() const;

  absl::Status Write(Input input, const std::string& path) const;

  // Writes beside the first profile, under its name with .html, and says where.
  absl::Status WriteBeside(Input input) const;

 private:
  bool no_source_ = false;
};

}  // namespace sampler
