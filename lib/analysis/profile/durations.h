// Sums and percentiles of the histograms that sections and timed calls keep.
#pragma once

#include <cstdint>

#include "analysis/profile/profile.h"

namespace sampler {

inline constexpr double kMedian = 0.5;
inline constexpr double kP99 = 0.99;
inline constexpr double kP999 = 0.999;

// How many lengths the histogram holds.
std::int64_t CountOf(const Durations& durations);

// Adds `more` to `sum`, as when joining threads or phases. The buckets come out sorted.
void AddDurations(Durations& sum, const Durations& more);

// The length that `fraction` (0 to 1) of the lengths don't exceed: interpolated inside its bucket,
// and never outside min_ns and max_ns. 0 for an empty histogram.
Nanoseconds Percentile(const Durations& durations, double fraction);

}  // namespace sampler
