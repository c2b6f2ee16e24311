#include "runtime/counters/recorded_clock.h"

#include <algorithm>
#include <limits>

namespace sampler::runtime {
namespace {

constexpr Nanoseconds kCalibrationSpan = 100 * kNsPerMs;

struct BothClocks {
  Ticks ticks = 0;
  Nanoseconds time = 0;
};

// The best of a few tries, since the thread may lose its core between the two.
BothClocks ReadBothClocks() {
  constexpr int kTries = 4;
  BothClocks best;
  Ticks least_gap = std::numeric_limits<Ticks>::max();
  for (int i = 0; i < kTries; ++i) {
    const Ticks before = ReadTicks();
    const Nanoseconds time = Now();
    const Ticks gap = ReadTicks() - before;
    if (gap < least_gap) best = {before + gap / 2, time};
    least_gap = std::min(least_gap, gap);
  }
  return best;
}

}  // namespace

void RecordedClock::BeginCalibration() {
  const BothClocks now = ReadBothClocks();
  first_ticks_ = now.ticks;
  first_time_ = now.time;
  is_calibrated_ = false;
}

void RecordedClock::SetRunning(bool running) {
  if (running != is_paused()) return;
  const Ticks reading = Read();
  state_ = running ? std::max<Ticks>(ReadTicks() - reading, 0) : ~reading;
}

void RecordedClock::Calibrate() {
  if (is_calibrated_) return;
  const BothClocks now = ReadBothClocks();
  const Nanoseconds span = now.time - first_time_;
  if (now.ticks <= first_ticks_) return;
  ns_per_tick_ = static_cast<double>(span) / static_cast<double>(now.ticks - first_ticks_);
  is_calibrated_ = span >= kCalibrationSpan;
}

Nanoseconds RecordedClock::ToNanoseconds(Ticks ticks) const {
  constexpr double kHalf = 0.5;  // The library links no libm to round with.
  const double rounded_up = static_cast<double>(ticks) * ns_per_tick_ + kHalf;
  return static_cast<Nanoseconds>(rounded_up);
}

}  // namespace sampler::runtime
