// The code that `sampler annotate FUNCTION|FILE` is about.
#pragma once

#include <string>
#include <vector>

#include "analysis/profile/status.h"
#include "analysis/views/code/code_values.h"

namespace sampler {

struct AnnotatedCode {
  // A source file by the end of its path or a glob, or else functions by name.
  static absl::StatusOr<AnnotatedCode> Find(const Profile& profile, const Weighing& weighing,
                                            const std::string& name);

  bool is_file = false;
  std::vector<bool> named;         // By location: in the function or file itself.
  std::vector<bool> with_inlined;  // Those, and the code that was inlined into them.
  SelfAndTotal cost;               // Of the latter.
  std::vector<std::string> notes;
};

}  // namespace sampler
