#include "analysis/measure/cpu_sides.h"
#include "analysis/measure/critical_time.h"
#include "analysis/measure/heap.h"
#include "analysis/measure/thread_time.h"

namespace sampler {

std::span<const Measure* const> AllMeasures() {
  static constexpr std::array kMeasures = {
      &kCpuTime,        &kWallTime,    &kUserTime,  &kSystemTime, &kCriticalTime,
      &kAllocatedBytes, &kAllocations, &kPeakBytes, &kLiveBytes,  &kMappedBytes,
  };
  return kMeasures;
}

}  // namespace sampler
