// For SAMPLER_COLLECT_IN: what a thread has used while it was inside the named functions.
#pragma once

#include <algorithm>
#include <atomic>
#include <optional>

#include "runtime/sampling/usage.h"

namespace sampler::runtime {

class CollectionMeter {
 public:
  struct Reading {
    Nanoseconds time = 0;
    Usage usage;
  };
  struct State {
    Reading completed;               // The sum of the stays that have ended.
    std::optional<Reading> entered;  // The start of the stay that goes on.
  };

  // By the thread itself, with signals blocked.
  void Enter() {
    Publish({state_.completed, ReadOwnClocks()});
    inside_ = true;
  }
  void Leave() {
    if (!inside_.exchange(false)) return;
    Publish({AddStay(state_.completed, *state_.entered, ReadOwnClocks()), std::nullopt});
  }

  bool inside() const { return inside_.load(std::memory_order_relaxed); }

  // For the collector. Empty if the thread has lost its core while it was changing this.
  std::optional<State> Read() const {
    constexpr int kTries = 1000;
    for (int tries = 0; tries < kTries; ++tries) {
      const unsigned version = version_.load(std::memory_order_acquire);
      const State state = state_;
      std::atomic_thread_fence(std::memory_order_acquire);
      if (version % 2 == 0 && version == version_.load()) return state;
    }
    return std::nullopt;
  }

  static Reading AddStay(Reading sum, const Reading& from, const Reading& to) {
    sum.time += std::max<Nanoseconds>(to.time - from.time, 0);
    for (const auto field :
         {&Usage::cpu_ns, &Usage::system_ns, &Usage::voluntary_switches,
          &Usage::involuntary_switches, &Usage::minor_faults, &Usage::major_faults}) {
      sum.usage.*field += std::max<std::int64_t>(to.usage.*field - from.usage.*field, 0);
    }
    return sum;
  }

 private:
  static Reading ReadOwnClocks() {
    Reading reading{.usage = OwnUsage()};
    reading.usage.cpu_ns = OwnCpuTime();
    reading.time = Now();
    return reading;
  }

  void Publish(const State& state) {
    ++version_;
    std::atomic_thread_fence(std::memory_order_release);
    state_ = state;
    ++version_;
  }

  std::atomic<bool> inside_{false};
  std::atomic<unsigned> version_{0};  // Odd while state_ changes.
  State state_;
};

}  // namespace sampler::runtime
