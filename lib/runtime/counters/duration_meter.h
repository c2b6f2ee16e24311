// Times one thread's passes through one section or function.
//
//   const PassStart start = meter.Begin();
//   ...
//   const Ticks length = meter.End(start);
//   if (!meter.TryRecord(length)) meter.Record(length, memory);
//
// Passes may nest, and one may never end. The inline functions are signal-safe, may interrupt each
// other, and use no vector instructions.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>

#include "runtime/counters/counter.h"
#include "runtime/counters/histogram.h"
#include "runtime/counters/recorded_clock.h"
#include "runtime/counters/sheet_memory.h"
#include "runtime/sys/annotations.h"

namespace sampler::runtime {

struct PassStart {
  Ticks time = 0;
  Ticks total = 0;  // The meter's at that time.
};

// What a meter has measured since it was last asked.
struct MeterReading {
  Ticks total = 0;
  Ticks shortest = 0;
  Ticks longest = 0;
  Histogram histogram;
};

class DurationMeter {
 public:
  // The length of a pass that lay wholly in a pause. Recording it does nothing.
  static constexpr Ticks kPaused = -1;

  PassStart Begin() const { return {.time = g_recorded_clock.Read(), .total = total_.Read()}; }

  // Adds the pass to the total, in place of the passes inside it: recursion counts once.
  Ticks End(const PassStart& start) {
    const Ticks now = g_recorded_clock.Read();
    const Ticks length = now - std::max(start.time, g_recorded_clock.forgotten_before());
    if (length <= 0) return g_recorded_clock.is_paused() ? kPaused : 0;
    total_.Set(std::max(start.total, forgotten_total_.load(std::memory_order_relaxed)) + length);
    return length;
  }

  // False if the histogram must grow first.
  bool TryRecord(Ticks length) {
    if (length == kPaused) return true;
    const unsigned bucket = BucketOf(length);
    Row* row = rows_[bucket / kBucketsPerRow].load(std::memory_order_relaxed);
    if (row == nullptr) return false;
    if (length < shortest_.load(std::memory_order_relaxed)) {
      shortest_.store(length, std::memory_order_relaxed);
    }
    if (length > longest_.load(std::memory_order_relaxed)) {
      longest_.store(length, std::memory_order_relaxed);
    }
    (*row)[bucket % kBucketsPerRow].Increment();
    return true;
  }

  // False without memory.
  SAMPLER_SIGNAL_SAFE bool Record(Ticks length, SheetMemory& memory);

  // For the collector.
  MeterReading Take();

  // After Take, when the clock forgets its past.
  void ForgetPast() { forgotten_total_ = total_.taken; }

 private:
  using Row = std::array<Counter, kBucketsPerRow>;
  static constexpr Ticks kNoShortest = std::numeric_limits<Ticks>::max();

  Counter total_;
  std::atomic<Ticks> forgotten_total_{0};
  std::atomic<Ticks> shortest_{kNoShortest};
  std::atomic<Ticks> longest_{0};
  std::array<std::atomic<Row*>, kBucketRows> rows_{};
};

}  // namespace sampler::runtime
