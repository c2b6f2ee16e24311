#include "runtime/counters/duration_meter.h"

#include "runtime/sys/signal_mask.h"

namespace sampler::runtime {

bool DurationMeter::Record(Ticks length, SheetMemory& memory) {
  const SignalsBlocked blocked;
  if (TryRecord(length)) return true;
  rows_[BucketOf(length) / kBucketsPerRow] = memory.New<Row>();
  return TryRecord(length);
}

MeterReading DurationMeter::Take() {
  MeterReading reading{.total = total_.Take()};
  for (unsigned row_index = 0; row_index < kBucketRows; ++row_index) {
    Row* row = rows_[row_index];
    if (row == nullptr) continue;
    for (unsigned column = 0; column < kBucketsPerRow; ++column) {
      const std::int64_t count = (*row)[column].Take();
      if (count != 0) reading.histogram.push_back({row_index * kBucketsPerRow + column, count});
    }
  }
  if (reading.histogram.empty()) return reading;

  // A pass that ends just now may leave its count in one reading and its extreme in another.
  const unsigned first = reading.histogram.front().bucket;
  const unsigned last = reading.histogram.back().bucket;
  reading.shortest =
      std::clamp(shortest_.exchange(kNoShortest), ShortestIn(first), LongestIn(first));
  reading.longest = std::clamp(longest_.exchange(0), ShortestIn(last), LongestIn(last));
  reading.shortest = std::min(reading.shortest, reading.longest);
  return reading;
}

}  // namespace sampler::runtime
