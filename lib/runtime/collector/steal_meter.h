#pragma once

#include <cstdint>
#include <utility>

#include "runtime/sys/clock.h"

namespace sampler::runtime {

// Tells time that a hypervisor stole from time spent blocked. The kernel counts neither as running
// or as waiting for a core, but a thread can't have blocked without a voluntary switch. Its samples
// report those, a little late, so time is proven stolen only once the count has stood still from
// a sample before it to a sample after it.
class StealMeter {
 public:
  void AddOffCoreTime(Nanoseconds time) { recent_ns_ += time; }

  // To be called at each look that follows a new sample. Returns the time now proven stolen.
  Nanoseconds Update(std::int64_t voluntary_switches) {
    const bool unchanged = std::exchange(switches_, voluntary_switches) == voluntary_switches;
    const bool was_unchanged = std::exchange(unchanged_, unchanged);
    const Nanoseconds earlier_ns = std::exchange(earlier_ns_, std::exchange(recent_ns_, 0));
    return unchanged && was_unchanged ? earlier_ns : 0;
  }

 private:
  std::int64_t switches_ = -1;
  bool unchanged_ = false;
  Nanoseconds recent_ns_ = 0;
  Nanoseconds earlier_ns_ = 0;
};

}  // namespace sampler::runtime
