#include "analysis/measure/thread_time.h"

namespace sampler {

std::span<const Measure* const> AllMeasures() {
  static constexpr std::array kMeasures = {
      &kCpuTime,
      &kWallTime,
  };
  return kMeasures;
}

}  // namespace sampler
