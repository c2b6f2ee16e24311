// `sampler cc`: runs a compiler so that `#pragma profile` takes effect.
//
// Compiling rewritten text alone would change the diagnostics: columns move, notes about macros
// vanish and other warnings appear. So a command whose sources have pragmas runs twice:
//
//   1. As the user wrote it, for the diagnostics and the dependency files.
//   2. Silently, on the preprocessed text with calls in place of the pragmas, for the code.
//
// Any other command runs once, unchanged.
#pragma once

#include <string>
#include <vector>

#include "analysis/profile/status.h"

namespace sampler::pragma {

// `command` begins with the compiler. Returns the exit code that the build should see.
absl::StatusOr<int> LaunchCompiler(const std::vector<std::string>& command);

}  // namespace sampler::pragma
