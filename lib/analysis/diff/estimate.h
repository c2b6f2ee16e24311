// The interval for one row's change, from its time in each run of the two sides.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/diff/diff.h"

namespace sampler::diffing {

// The chance that any interval of one comparison misses the truth.
inline constexpr double kFamilyAlpha = 0.05;

// With one run a side nothing shows how runs differ, and with two or three very little does. The
// interval then takes a row's time to vary by this much (one standard deviation).
inline constexpr double kAssumedRunNoise = 0.15;

// What one "sample" stands for where a clock measured the time.
inline constexpr double kExactSampleCost = 1e-6;

using PerRun = std::vector<double>;

double Sum(const PerRun& values);
double Mean(const PerRun& values);

// A time in each run, and what it is measured against in the same run.
struct Series {
  PerRun cost;
  double sample_cost = kExactSampleCost;  // The time that one sample of cost stands for.
  PerRun basis;                           // Empty for 1 in every run. Else its sum is above 0.
  double basis_sample_cost = 0;           // 0 if the basis has no sampling error of its own.
};

struct Estimate {
  double ratio = 1;  // Of time over basis, new over old.
  double low = 1;
  double high = 1;
  double log_error = 0;  // The standard error of log(ratio), from the data alone.

  bool IsDecided() const { return low > 1 || high < 1; }
  Estimate DividedBy(double factor) const;
};

// The interval misses the truth with probability `alpha`.
Estimate EstimateChange(const Series& old_side, const Series& new_side, double alpha);

// The same for runs that took turns, where drift of the machine cancels within each pair.
Estimate EstimateInterleavedChange(const Series& old_side, const Series& new_side, double alpha);

// Adds the verdict and, if that is inconclusive, about how many runs would settle it.
Change Judge(const Estimate& estimate, double margin_percent, std::int64_t runs, double alpha);

}  // namespace sampler::diffing
