// How far a sampled share may lie from the truth.
#pragma once

#include <algorithm>
#include <cmath>

namespace sampler::test {

// `points` holds from 2,500 samples on. With fewer, it widens by three times the extra standard
// error of a share of `percent`.
inline double TolerancePoints(double points, double samples, double percent = 50) {
  constexpr double kEnoughSamples = 2500;
  constexpr double kStandardErrors = 3;
  const auto error = [&](double count) { return std::sqrt(percent * (100 - percent) / count); };
  const double extra = error(std::max(samples, 1.0)) - error(kEnoughSamples);
  return points + kStandardErrors * std::max(extra, 0.0);
}

}  // namespace sampler::test
