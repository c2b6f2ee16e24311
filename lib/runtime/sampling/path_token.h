// The critical path is followed with tokens. A thread's token names the last step of the chain that
// it had to wait for. A new step follows that one and becomes the token, and a thread that was
// blocked takes over the token of the thread that woke it.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "runtime/sys/clock.h"

namespace sampler::runtime {

using StepId = std::int64_t;  // From 1.

// Hand-offs are too many to get a step each, so the time since the last step travels along.
struct PathToken {
  StepId step = 0;
  Nanoseconds running_ns = 0;
  Nanoseconds blocked_ns = 0;
  Nanoseconds preempted_ns = 0;
  Nanoseconds waking_ns = 0;  // From a wake-up until the thread ran.

  Nanoseconds carried_ns() const { return running_ns + blocked_ns + preempted_ns + waking_ns; }
};

// A token as it was when its thread woke another.
struct Handoff {
  PathToken token;
  Nanoseconds time = 0;  // 0 for none.
};

// What a thread tells the collector through its ring.
struct PathMessage {
  enum Kind : std::int64_t {
    kSampled,  // It ran, at the stack of its latest sample.
    kUnsampled,
    kPreempted,
    kWaking,
    kBlocked,
    kTimedOut,
    kExit,  // From here on they are marks, which have no id and take no time.
    kSpawn,
    kReap,
  };

  Kind kind = kUnsampled;
  StepId id = 0;
  StepId previous = 0;
  Nanoseconds time = 0;
  Nanoseconds duration = 0;
  // Samples and looks in this time are of the step. For kReap it is the time of the wait.
  Nanoseconds seen_from = 0;
  Nanoseconds seen_until = 0;
  Nanoseconds taken_at = 0;
  std::int64_t child = 0;
};

using PathMessageWords = std::array<std::uint64_t, sizeof(PathMessage) / sizeof(std::uint64_t)>;

// Where a thread stands on its path.
struct PathPosition {
  PathToken token;
  Nanoseconds settled_at = 0;  // The token has the thread's time up to here.
  Nanoseconds settled_cpu_ns = 0;
  Nanoseconds taken_at = 0;
};

// The part of a ThreadRecord that path_runner.h works on.
struct PathState {
  std::atomic<unsigned> version{0};  // Odd while the thread changes the rest.
  PathPosition position;
  std::int64_t sleeps = 0;  // Voluntary switches, as of `settled_at`.
  Nanoseconds sampled_at = 0;
  Nanoseconds sampled_before_at = 0;
  Nanoseconds slept_from = 0;  // The latest settlement that found it had been blocked.
  Nanoseconds slept_until = 0;
  std::int64_t reaped_child = 0;

  Handoff from_creator;
  std::atomic<Nanoseconds> seen_blocked_at{0};  // From the collector.
};

struct PathPlan {
  bool is_followed = false;
  // Time that no look has explained becomes "[unsampled]" once there is this much of it.
  Nanoseconds most_carried_ns = 0;
};

inline constinit PathPlan g_path_plan;

SAMPLER_SIGNAL_SAFE StepId NewStepId();

}  // namespace sampler::runtime
