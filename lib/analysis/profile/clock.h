// Which time a view measures.
#pragma once

#include <cstdint>
#include <string_view>

#include "analysis/profile/profile.h"

namespace sampler {

enum class Clock : std::uint8_t {
  kCpu,   // Running.
  kWall,  // Running, ready and blocked.
};

constexpr std::string_view ClockName(Clock clock) { return clock == Clock::kCpu ? "cpu" : "wall"; }

constexpr bool IsOnClock(const Sample& sample, Clock clock) {
  return clock == Clock::kWall || sample.state == ThreadState::kRunning;
}

}  // namespace sampler
