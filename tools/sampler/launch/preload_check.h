// Tells beforehand why the loader would ignore LD_PRELOAD, which it does without a word.
#pragma once

#include <string>

#include "analysis/profile/status.h"

namespace sampler {

// The path of the file that a shell would run for `name`.
absl::StatusOr<std::string> FindProgram(const std::string& name);

// Fails for a static or setuid program, one of another architecture, and a script run by such.
absl::Status CheckPreloadable(const std::string& program);

}  // namespace sampler
