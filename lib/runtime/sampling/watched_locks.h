// The locks that a thread was lately found to hold while others waited. Only the thread itself can
// tell that a stack of its own is a holder's, so each of its samples says which of them it held.
#pragma once

#include <sys/types.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "runtime/sys/clock.h"
#include "runtime/sys/random.h"
#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

// A lock is known by its owner word: the address at which it keeps its holder's id.
class WatchedLocks {
 public:
  static constexpr std::size_t kMost = 4;

  // For each place, the mark of its lock if that was held, and else 0.
  using Held = std::array<std::uint16_t, kMost>;

  // Tells a place's lock from the one that it had when a sample was taken.
  static std::uint16_t MarkOf(Address owner_word) {
    return static_cast<std::uint16_t>(Scramble(owner_word) | 1U);
  }

  // For the thread's handler.
  Held HeldBy(pid_t tid, Nanoseconds now) const {
    Held held{};
    for (std::size_t place = 0; place < kMost; ++place) {
      if (now >= until_[place].load(std::memory_order_relaxed)) continue;
      const Address word = owner_words_[place].load(std::memory_order_relaxed);
      if (SafeRead<pid_t>(word) == tid) held[place] = MarkOf(word);
    }
    return held;
  }

  // For the collector. A new lock takes the place of the one that nobody has wanted for longest.
  void Watch(Address owner_word, Nanoseconds now) {
    std::size_t place =
        std::find(owner_words_.begin(), owner_words_.end(), owner_word) - owner_words_.begin();
    if (place == kMost) place = std::min_element(until_.begin(), until_.end()) - until_.begin();
    owner_words_[place] = owner_word;
    until_[place] = now + kWatchTime;
  }

 private:
  static constexpr Nanoseconds kWatchTime = 10 * kNsPerSecond;

  std::array<std::atomic<Address>, kMost> owner_words_{};
  std::array<std::atomic<Nanoseconds>, kMost> until_{};
};

}  // namespace sampler::runtime
