// Times are treated as counts of samples whose variance is `dispersion` times their mean: 1 for
// pure chance, more where runs differ, less for long stretches that a timer measures to the tick.
// The scatter between runs shows both kinds of error at once.
#include "analysis/diff/estimate.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>

#include "analysis/diff/student.h"

namespace sampler::diffing {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr std::int64_t kKnownVariance = std::numeric_limits<std::int64_t>::max();

struct SideSums {
  double runs = 0;
  double samples = 0;
  double basis = 0;
  double chance_dispersion = 1;
  std::optional<double> dispersion;  // Absent where the runs can't show it.

  double AssumedDispersion() const {
    const double assumed = chance_dispersion + kAssumedRunNoise * kAssumedRunNoise * samples / runs;
    return std::max(assumed, dispersion.value_or(0));
  }
};

SideSums SumSide(const Series& series, double sample_cost) {
  SideSums side{.runs = static_cast<double>(series.cost.size()),
                .samples = Sum(series.cost) / sample_cost};
  side.basis = series.basis.empty() ? side.runs : Sum(series.basis);
  side.chance_dispersion += side.samples * series.basis_sample_cost / side.basis;
  if (side.runs < 2 || side.samples == 0) return side;

  double squares = 0;
  for (std::size_t run = 0; run < series.cost.size(); ++run) {
    const double basis = series.basis.empty() ? 1 : series.basis[run];
    squares += std::pow(series.cost[run] / sample_cost - side.samples * basis / side.basis, 2);
  }
  const double seen = squares / side.samples * side.runs / (side.runs - 1);
  // Runs can agree by luck. Chance counts as one more run, and in full where samples are few.
  constexpr double kFewSamplesInARun = 5;
  const double weight = side.samples < kFewSamplesInARun * side.runs ? 1 : 1 / side.runs;
  side.dispersion = std::max(seen, std::lerp(seen, side.chance_dispersion, weight));
  return side;
}

// Wilson's score interval, which is the usual one on a log scale for large counts and still holds
// at 0: the ratios r with (new - r * old)^2 <= quantile^2 * dispersion * r * (new + old).
Estimate ScoreInterval(const SideSums& old_side, double old_dispersion, const SideSums& new_side,
                       double new_dispersion, double quantile) {
  const double before = old_side.samples;
  const double after = new_side.samples;
  // Against 0, only the side that has samples says anything about their variance.
  const double variance = before > 0 && after > 0
                              ? old_dispersion * after + new_dispersion * before
                              : old_dispersion * before + new_dispersion * after;
  const double spread = quantile * quantile * variance;
  const double root =
      2 * before * after + spread + std::sqrt(spread * (spread + 4 * before * after));
  const double scale = old_side.basis / new_side.basis;
  return {.ratio = before > 0 ? scale * after / before : kInfinity,
          .low = scale * 2 * after * after / root,
          .high = before > 0 ? scale * root / (2 * before * before) : kInfinity,
          .log_error = before * after > 0 ? std::sqrt(variance / (before * after)) : kInfinity};
}

// Of two estimates of one ratio.
Estimate Narrower(const Estimate& first, const Estimate& second) {
  if (first.ratio == 0) return first.high <= second.high ? first : second;
  return first.low >= second.low ? first : second;
}

// Twice the smaller side's, which is safe if the two sides differ in their noise.
std::int64_t DegreesOfFreedom(const SideSums& old_side, const SideSums& new_side) {
  if (old_side.dispersion && new_side.dispersion) {
    return 2 * std::llround(std::min(old_side.runs, new_side.runs) - 1);
  }
  if (old_side.dispersion) return std::llround(old_side.runs - 1);
  return new_side.dispersion ? std::llround(new_side.runs - 1) : 0;
}

std::optional<std::int64_t> RunsToSettle(const Estimate& estimate, double margin, std::int64_t runs,
                                         double alpha) {
  constexpr double kFourInFive = 0.84;  // The normal quantile for an 80% chance of a verdict.
  constexpr double kMostRuns = 1e6;
  if (estimate.low == 0 && estimate.high == kInfinity) return std::nullopt;
  const double size = std::abs(std::log(estimate.ratio));
  const auto count = static_cast<double>(runs);
  // For what is new or vanished, only the samples must grow.
  if (!std::isfinite(size)) {
    const double bound = estimate.ratio == 0 ? estimate.high : 1 / estimate.low;
    return std::llround(std::min(std::ceil(count * std::max(bound, 1.0)) + 1, kMostRuns));
  }
  double error = estimate.log_error;
  if (runs == 1) error = std::hypot(error, kAssumedRunNoise, kAssumedRunNoise);
  // The interval must come to exclude no change, or to fit inside the margin.
  const double room = std::max(size, std::log1p(margin) - size);
  const double quantile = StudentQuantile(alpha, kKnownVariance);
  const double needed = count * std::pow((quantile + kFourInFive) * error / room, 2) +
                        quantile * quantile / 4;  // Guenther's allowance for an unknown variance.
  return std::llround(std::ceil(std::clamp(needed, count + 1, std::max(kMostRuns, count + 1))));
}

}  // namespace

double Sum(const PerRun& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

double Mean(const PerRun& values) {
  return values.empty() ? 0 : Sum(values) / static_cast<double>(values.size());
}

Estimate Estimate::DividedBy(double factor) const {
  return {ratio / factor, low / factor, high / factor, log_error};
}

Estimate EstimateChange(const Series& old_side, const Series& new_side, double alpha) {
  const double sample_cost = std::max(old_side.sample_cost, new_side.sample_cost);
  const SideSums before = SumSide(old_side, sample_cost);
  const SideSums after = SumSide(new_side, sample_cost);
  if (before.samples + after.samples == 0) return {.low = 0, .high = kInfinity};

  const auto dispersion = [](const SideSums& side, const SideSums& other) {
    return side.dispersion.value_or(other.dispersion.value_or(side.chance_dispersion));
  };
  const std::int64_t degrees = DegreesOfFreedom(before, after);
  const Estimate measured =
      ScoreInterval(before, dispersion(before, after), after, dispersion(after, before),
                    StudentQuantile(alpha, degrees));
  // Student's interval on so few runs allows for noise far beyond any machine's.
  constexpr std::int64_t kFewDegrees = 4;
  if (degrees > kFewDegrees) return measured;
  Estimate assumed =
      ScoreInterval(before, before.AssumedDispersion(), after, after.AssumedDispersion(),
                    StudentQuantile(alpha, kKnownVariance));
  assumed.log_error = measured.log_error;
  return degrees == 0 ? assumed : Narrower(measured, assumed);
}

Estimate EstimateInterleavedChange(const Series& old_side, const Series& new_side, double alpha) {
  const std::size_t pairs = old_side.cost.size();
  const bool can_pair = pairs > 1 && pairs == new_side.cost.size() &&
                        std::ranges::min(old_side.cost) > 0 && std::ranges::min(new_side.cost) > 0;
  if (!can_pair) return EstimateChange(old_side, new_side, alpha);

  // Pairing costs half the degrees of freedom, so it pays only if there is drift. Each way gets
  // half the chance of error, and the better one is taken.
  const Estimate unpaired = EstimateChange(old_side, new_side, alpha / 2);
  double squares = 0;
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    const double ratio = new_side.cost[pair] / old_side.cost[pair];
    squares += std::pow(std::log(ratio / unpaired.ratio), 2);
  }
  const auto count = static_cast<double>(pairs);
  const double chance =
      old_side.sample_cost / Sum(old_side.cost) + new_side.sample_cost / Sum(new_side.cost);
  const double error = std::sqrt(std::max(squares / (count - 1), chance) / count);
  const double factor = std::exp(error * StudentQuantile(alpha / 2, std::ssize(old_side.cost) - 1));
  return Narrower(unpaired,
                  {unpaired.ratio, unpaired.ratio / factor, unpaired.ratio * factor, error});
}

Change Judge(const Estimate& estimate, double margin_percent, std::int64_t runs, double alpha) {
  const double margin = margin_percent / 100;
  Change change{.ratio = estimate.ratio, .low = estimate.low, .high = estimate.high};
  if (estimate.IsDecided()) {
    change.verdict = estimate.low > 1 ? Verdict::kSlower : Verdict::kFaster;
  } else if (estimate.low >= 1 - margin && estimate.high <= 1 + margin) {
    change.verdict = Verdict::kSame;
  } else {
    change.runs_needed = RunsToSettle(estimate, margin, runs, alpha);
  }
  return change;
}

}  // namespace sampler::diffing
