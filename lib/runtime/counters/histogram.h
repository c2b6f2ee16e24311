// Lengths in ticks, sorted into buckets that are at most a sixteenth of their value wide.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "runtime/arch/ticks.h"

namespace sampler::runtime {

// A row has the buckets of one power of two. In the first two rows, each is one tick wide.
inline constexpr unsigned kBucketBits = 4;
inline constexpr unsigned kBucketsPerRow = 1U << kBucketBits;
inline constexpr unsigned kBucketRows = 64 - kBucketBits;

inline unsigned BucketOf(Ticks length) {
  const auto ticks = static_cast<std::uint64_t>(length);
  const auto shift =
      static_cast<unsigned>(std::bit_width(ticks | kBucketsPerRow)) - kBucketBits - 1;
  return shift * kBucketsPerRow + static_cast<unsigned>(ticks >> shift);
}

inline Ticks ShortestIn(unsigned bucket) {
  if (bucket < kBucketsPerRow) return bucket;
  return Ticks{kBucketsPerRow + bucket % kBucketsPerRow} << (bucket / kBucketsPerRow - 1);
}

inline Ticks LongestIn(unsigned bucket) { return ShortestIn(bucket + 1) - 1; }

struct BucketCount {
  unsigned bucket = 0;
  std::int64_t count = 0;
};

// Only the buckets in use, in their order.
using Histogram = std::vector<BucketCount>;

}  // namespace sampler::runtime
