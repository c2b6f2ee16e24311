#include "analysis/diff/student.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sampler::diffing {
namespace {

// P(|T| < t) for t = sqrt(degrees) * tan(angle): Abramowitz and Stegun, 26.7.3 and 26.7.4.
double CentralProbability(double angle, int degrees) {
  const bool is_odd = degrees % 2 == 1;
  const double cosine = std::cos(angle);
  double term = is_odd ? cosine : 1;
  double series = 0;
  for (int power = degrees % 2; power <= degrees - 2; power += 2) {
    series += term;
    term *= cosine * cosine * (power + 1) / (power + 2);
  }
  series *= std::sin(angle);
  return is_odd ? 2 / std::numbers::pi * (angle + series) : series;
}

}  // namespace

double StudentQuantile(double alpha, std::int64_t degrees_of_freedom) {
  constexpr std::int64_t kAsGoodAsNormal = 200;
  constexpr int kHalvings = 36;
  const auto degrees =
      static_cast<int>(std::clamp<std::int64_t>(degrees_of_freedom, 1, kAsGoodAsNormal));
  double low = 0;
  double high = std::numbers::pi / 2;
  for (int i = 0; i < kHalvings; ++i) {
    const double middle = (low + high) / 2;
    (CentralProbability(middle, degrees) < 1 - alpha ? low : high) = middle;
  }
  return std::sqrt(degrees) * std::tan(low);
}

}  // namespace sampler::diffing
