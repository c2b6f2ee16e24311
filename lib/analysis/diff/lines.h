// `--by line`: each line's share of its function, which needs no common factor.
#pragma once

#include <vector>

#include "analysis/diff/diff.h"
#include "analysis/diff/side.h"

namespace sampler::diffing {

// Covers the functions that have time and lines on both sides. A row is named after the new line.
std::vector<DiffRow> CompareLines(const Side& old_side, const Side& new_side,
                                  const DiffOptions& options);

}  // namespace sampler::diffing
