// Hands the collector those of a thread's timed calls and passes in which a sample fell. All others
// pay one comparison.
#pragma once

#include <atomic>
#include <functional>

#include "runtime/counters/recorded_clock.h"
#include "runtime/sys/annotations.h"
#include "runtime/sys/ring.h"

namespace sampler::runtime {

// A section or a probe.
struct Timed {
  enum Kind : std::int32_t { kCall, kSection };
  Kind kind = kCall;
  std::int32_t number = 0;
};

struct EndedPass {
  Timed of;
  Nanoseconds end = 0;
  Ticks length = 0;
};

inline constinit std::atomic<bool> g_lost_passes{false};

class SampledPasses {
 public:
  // For the thread's handler, and for the collector's looks.
  void MarkSample() { sampled_at_.store(g_recorded_clock.Read(), std::memory_order_relaxed); }

  bool WasSampledSince(Ticks start) const {
    return start < sampled_at_.load(std::memory_order_relaxed);
  }

  // One sample lies in every level of a recursion, of which the outermost matters most.
  bool HasRoomForRecursion() const { return ring_.size() < kWordsForRecursion; }

  // The pass ends now. Signals must be blocked.
  SAMPLER_SIGNAL_SAFE void Add(Timed of, Ticks length);

  // For the collector.
  void Take(const std::function<void(const EndedPass&)>& visit);

 private:
  static constexpr std::size_t kWords = 2048;
  static constexpr std::size_t kWordsForRecursion = 192;

  std::atomic<Ticks> sampled_at_{0};
  Ring<kWords> ring_;
};

}  // namespace sampler::runtime
