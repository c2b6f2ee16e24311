// Names generated code from the perf-<pid>.map that a JIT compiler writes for perf: a line
// "START SIZE NAME", in hex, for each piece of code.
#pragma once

#include <string>
#include <vector>

#include "analysis/profile/profile.h"

namespace sampler {

// Looks in `dirs`, then in /tmp. Returns whether any location got a name.
bool NameGeneratedCode(Profile& profile, const std::vector<std::string>& dirs);

}  // namespace sampler
