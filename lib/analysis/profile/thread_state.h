// The words for a thread's states.
#pragma once

#include <array>
#include <string_view>

#include "analysis/profile/profile.h"

namespace sampler {

inline constexpr auto kThreadStates =
    std::to_array({ThreadState::kRunning, ThreadState::kReady, ThreadState::kBlocked});

constexpr std::string_view ThreadStateName(ThreadState state) {
  if (state == ThreadState::kRunning) return "running";
  return state == ThreadState::kReady ? "ready" : "blocked";
}

}  // namespace sampler
