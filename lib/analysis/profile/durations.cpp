#include "analysis/profile/durations.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sampler {
namespace {

// Sorted, with equal ranges joined.
std::vector<DurationBucket> SortedBuckets(std::vector<DurationBucket> buckets) {
  const auto range = [](const DurationBucket& bucket) {
    return std::pair(bucket.low_ns, bucket.high_ns);
  };
  std::sort(buckets.begin(), buckets.end(),
            [&](const auto& left, const auto& right) { return range(left) < range(right); });
  std::vector<DurationBucket> joined;
  for (const DurationBucket& bucket : buckets) {
    if (!joined.empty() && range(joined.back()) == range(bucket)) {
      joined.back().count += bucket.count;
    } else {
      joined.push_back(bucket);
    }
  }
  return joined;
}

}  // namespace

std::int64_t CountOf(const Durations& durations) {
  std::int64_t count = 0;
  for (const DurationBucket& bucket : durations.histogram) count += bucket.count;
  return count;
}

void AddDurations(Durations& sum, const Durations& more) {
  sum.total_ns += more.total_ns;
  if (CountOf(more) == 0) return;
  sum.min_ns = CountOf(sum) == 0 ? more.min_ns : std::min(sum.min_ns, more.min_ns);
  sum.max_ns = std::max(sum.max_ns, more.max_ns);
  sum.histogram.insert(sum.histogram.end(), more.histogram.begin(), more.histogram.end());
  sum.histogram = SortedBuckets(std::move(sum.histogram));
}

Nanoseconds Percentile(const Durations& durations, double fraction) {
  const std::int64_t count = CountOf(durations);
  if (count == 0) return 0;
  auto rank = static_cast<std::int64_t>(std::ceil(fraction * static_cast<double>(count)));
  if (rank >= count) return durations.max_ns;
  if (rank <= 1) return durations.min_ns;
  for (const DurationBucket& bucket : SortedBuckets(durations.histogram)) {
    if (rank > bucket.count) {
      rank -= bucket.count;
      continue;
    }
    // Takes the bucket's lengths to be spread evenly over the part of it that was seen.
    const Nanoseconds low = std::max(bucket.low_ns, durations.min_ns);
    const Nanoseconds high = std::min(bucket.high_ns, durations.max_ns);
    const double share = (static_cast<double>(rank) - 0.5) / static_cast<double>(bucket.count);
    return std::min(low + static_cast<Nanoseconds>(share * static_cast<double>(high - low)),
                    durations.max_ns);
  }
  return durations.max_ns;
}

}  // namespace sampler
