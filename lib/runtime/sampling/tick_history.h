// Which of the kernel's latest ticks sampled a thread. The handler writes, and the collector reads.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

namespace sampler::runtime {

class TickHistory {
 public:
  static constexpr std::int64_t kTicks = 256;

  // `sleeps` is how often the thread has gone to sleep so far.
  void Add(std::int64_t tick, std::int64_t sleeps, int periods = 1) {
    periods_.store(periods_.load(std::memory_order_relaxed) + periods, std::memory_order_relaxed);
    entries_[tick % kTicks].store({TagOf(tick), static_cast<std::uint16_t>(sleeps)},
                                  std::memory_order_relaxed);
  }

  // All of the timer's periods so far.
  std::int64_t periods() const { return periods_.load(std::memory_order_relaxed); }

  // The low bits of that count, if the tick sampled the thread.
  std::optional<std::uint16_t> SleepsAt(std::int64_t tick) const {
    const Entry entry = entries_[tick % kTicks].load(std::memory_order_relaxed);
    if (entry.tag != TagOf(tick)) return std::nullopt;
    return entry.sleeps;
  }

 private:
  struct alignas(std::uint32_t) Entry {
    std::uint16_t tag;
    std::uint16_t sleeps;
  };

  static std::uint16_t TagOf(std::int64_t tick) {
    return static_cast<std::uint16_t>(1 + tick / kTicks % UINT16_MAX);
  }

  std::array<std::atomic<Entry>, kTicks> entries_{};
  std::atomic<std::int64_t> periods_{0};
};

}  // namespace sampler::runtime
