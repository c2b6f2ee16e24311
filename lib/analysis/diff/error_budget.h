// Divides the chance of a false verdict among all intervals of one diff (Bonferroni's bound).
#pragma once

#include <cstddef>

#include "analysis/diff/estimate.h"

namespace sampler::diffing {

inline constexpr double kWholeRunAlpha = 0.15 * kFamilyAlpha;
inline constexpr double kCommonFactorAlpha = 0.05 * kFamilyAlpha;

// Half of the rows' part goes by their time, so that a thousand tiny functions don't blur the few
// that matter, and half in equal parts. `share` is the row's part of the time of all rows.
inline double RowAlpha(double share, std::size_t rows) {
  constexpr double kRowsAlpha = kFamilyAlpha - kWholeRunAlpha - kCommonFactorAlpha;
  return kRowsAlpha * (share + 1 / static_cast<double>(rows)) / 2;
}

}  // namespace sampler::diffing
