// The time that threads ran, and the time that they lived.
#pragma once

#include "analysis/measure/measure.h"
#include "analysis/profile/thread_state.h"

namespace sampler {

inline void WeighLife(const Profile& profile, const TakeWeight& take) {
  for (const Sample& sample : profile.samples) take(sample, sample.duration_ns);
}

inline void WeighRunning(const Profile& profile, const TakeWeight& take) {
  for (const Sample& sample : profile.samples) {
    if (IsRunning(sample)) take(sample, sample.duration_ns);
  }
}

inline constexpr Measure kWallTime{.name = "wall",
                                   .title = "wall time",
                                   .family = "time",
                                   .unit = &kTime,
                                   .weigh = WeighLife,
                                   .states = kThreadStates};

inline constexpr Measure kCpuTime{.name = "cpu",
                                  .title = "CPU time",
                                  .family = "time",
                                  .unit = &kTime,
                                  .weigh = WeighRunning,
                                  .states = std::span(kThreadStates).first(1),
                                  .with_waiting = &kWallTime};

}  // namespace sampler
