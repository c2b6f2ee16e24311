// The two parts of CPU time: in the program's own code, and in the kernel on its behalf.
#pragma once

#include "analysis/measure/thread_time.h"

namespace sampler {

template <CpuSide kSide>
void WeighSide(const Profile& profile, const TakeWeight& take) {
  for (const Sample& sample : profile.samples) {
    if (SideOf(profile, sample) == kSide) take(sample, sample.duration_ns);
  }
}

Blindness CpuTimeOfUnknownSide(const Profile& profile);

template <CpuSide kSide>
constexpr Measure MeasureOfSide(const char* name, const char* title) {
  return {.name = name,
          .title = title,
          .family = "sides",
          .unit = &kTime,
          .weigh = WeighSide<kSide>,
          .states = kCpuTime.states,
          .with_waiting = &kWallTime,
          .side = kSide,
          .blindness = CpuTimeOfUnknownSide};
}

inline constexpr Measure kUserTime = MeasureOfSide<CpuSide::kUser>("user", "user time");
inline constexpr Measure kSystemTime = MeasureOfSide<CpuSide::kSystem>("system", "system time");

}  // namespace sampler
