// A thread's states.
#pragma once

#include <array>
#include <string_view>

#include "analysis/profile/profile.h"

namespace sampler {

inline constexpr std::array kThreadStates = {ThreadState::kRunning, ThreadState::kReady,
                                             ThreadState::kBlocked};

constexpr std::string_view ThreadStateName(ThreadState state) {
  if (state == ThreadState::kRunning) return "running";
  return state == ThreadState::kReady ? "ready" : "blocked";
}

constexpr bool IsRunning(const Sample& sample) { return sample.state == ThreadState::kRunning; }

inline Nanoseconds TimeInState(const ThreadTotals& totals, ThreadState state) {
  if (state == ThreadState::kRunning) return totals.cpu_ns();
  return state == ThreadState::kReady ? totals.ready_ns : totals.blocked_ns;
}

// The two parts of the time that a thread runs.
enum class CpuSide : std::int8_t { kUnknown = -1, kUser, kSystem };

inline CpuSide SideOf(const Profile& profile, const Sample& sample) {
  if (!IsRunning(sample) || sample.cpu_mode == kNone) return CpuSide::kUnknown;
  return profile.cpu_modes[sample.cpu_mode].system ? CpuSide::kSystem : CpuSide::kUser;
}

}  // namespace sampler
