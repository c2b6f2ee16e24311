// The @FILE arguments of GCC and Clang.
#pragma once

#include <string>
#include <vector>

#include "analysis/profile/status.h"

namespace sampler::pragma {

// Replaces each @FILE by the words in it. As for the compilers, one that can't be read stays.
absl::StatusOr<std::vector<std::string>> ExpandResponseFiles(const std::vector<std::string>& words);

}  // namespace sampler::pragma
