// Copies the source text around a profile's lines into it.
#pragma once

#include <string>
#include <vector>

#include "analysis/profile/profile.h"

namespace sampler {

// How many lines are kept on each side of one that is in a stack.
inline constexpr int kSourceContextLines = 12;

// Fills SourceFile::lines where it lacks a line and the file can be found: at its path, or else at
// the longest tail of its path under one of `source_dirs`. Returns notes on files that have
// changed.
std::vector<std::string> AddSourceText(Profile& profile,
                                       const std::vector<std::string>& source_dirs);

}  // namespace sampler
