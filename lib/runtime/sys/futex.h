// Waiting and locking on raw futexes. All of this is signal-safe.
#pragma once

#include <linux/futex.h>

#include <atomic>
#include <climits>
#include <cstdint>

#include "runtime/sys/clock.h"
#include "runtime/sys/syscall.h"

namespace sampler::runtime {

using FutexWord = std::atomic<std::uint32_t>;

// Sleeps while `word` holds `expected`, at most until `deadline`. It may return early.
inline void FutexWait(const FutexWord& word, std::uint32_t expected, Nanoseconds deadline) {
  const timespec until = ToTimespec(deadline);
  Syscall(SYS_futex, &word, FUTEX_WAIT_BITSET_PRIVATE, expected,
          deadline == kNever ? nullptr : &until, nullptr, FUTEX_BITSET_MATCH_ANY);
}

inline void FutexWake(const FutexWord& word, int waiters = INT_MAX) {
  Syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, waiters);
}

// Returns false if `word` still holds `value` at the deadline.
inline bool WaitWhileEqual(const FutexWord& word, std::uint32_t value, Nanoseconds deadline) {
  while (word.load(std::memory_order_acquire) == value) {
    if (Now() >= deadline) return false;
    FutexWait(word, value, deadline);
  }
  return true;
}

// A lock that glibc knows nothing of. If a handler takes it, every holder must block signals.
class Mutex {
 public:
  bool LockUntil(Nanoseconds deadline) {
    std::uint32_t expected = kFree;
    if (state_.compare_exchange_strong(expected, kHeld, std::memory_order_acquire)) return true;
    while (state_.exchange(kContended, std::memory_order_acquire) != kFree) {
      if (Now() >= deadline) return false;
      FutexWait(state_, kContended, deadline);
    }
    return true;
  }

  // Named for std::lock_guard.
  void lock() { LockUntil(kNever); }
  void unlock() {
    if (state_.exchange(kFree, std::memory_order_release) == kContended) FutexWake(state_, 1);
  }

  // For a forked child, where the holder no longer exists.
  void Reset() { state_.store(kFree); }

 private:
  static constexpr std::uint32_t kFree = 0;
  static constexpr std::uint32_t kHeld = 1;
  static constexpr std::uint32_t kContended = 2;
  FutexWord state_{kFree};
};

}  // namespace sampler::runtime
