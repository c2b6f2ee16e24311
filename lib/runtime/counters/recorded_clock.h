// The clock that times sections and calls. It stands still while recording is paused.
#pragma once

#include <atomic>

#include "runtime/arch/ticks.h"
#include "runtime/sys/clock.h"

namespace sampler::runtime {

class RecordedClock {
 public:
  // Signal-safe.
  Ticks Read() const {
    const Ticks state = state_.load(std::memory_order_relaxed);
    return state >= 0 ? ReadTicks() - state : ~state;
  }
  bool is_paused() const { return state_.load(std::memory_order_relaxed) < 0; }

  // Time before this reading belongs to no profile: it was reset, or is the parent's.
  Ticks forgotten_before() const { return forgotten_before_.load(std::memory_order_relaxed); }

  // The rest is for the collector, or for the host before there is one.
  void BeginCalibration();
  void SetRunning(bool running);
  void ForgetPast() { forgotten_before_ = Read(); }

  // Measures the rate of ticks over the run so far, until that is long enough to keep.
  void Calibrate();
  Nanoseconds ToNanoseconds(Ticks ticks) const;  // 0 until something has been timed.

 private:
  // The ticks spent paused or, while paused, the complement of the reading. One word, so that no
  // reader sees half a change.
  std::atomic<Ticks> state_{0};
  std::atomic<Ticks> forgotten_before_{0};
  Ticks first_ticks_ = 0;
  Nanoseconds first_time_ = 0;
  double ns_per_tick_ = 0;
  bool is_calibrated_ = false;
};

inline constinit RecordedClock g_recorded_clock;

}  // namespace sampler::runtime
