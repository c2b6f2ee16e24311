// How a token gets from a waker to the thread that it wakes. The waker leaves it under the key of
// the lock, and a thread that was waiting by then picks it up:
//
//   OfferIfAwaited(key);       HandoffWait wait(key);
//   return Wake(lock);         const bool was_woken = Sleep(lock);
//                              wait.End(was_woken ? WaitEnd::kWoken : WaitEnd::kTimedOut);
//
// A key is the lock's address, or another number that is no lock's. Keys share a table of fixed
// size. One that is pushed out too soon leaves its waiter with its own token, and a wait on it.
#pragma once

#include <functional>

#include "runtime/sampling/path_token.h"
#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

struct HandoffSlot {
  std::atomic<std::uint32_t> version{0};  // Odd while it is written.
  std::atomic<std::int32_t> waiters{0};   // Too high after a wait that was cancelled.
  Address key = 0;
  Handoff handoff;
};

inline constexpr unsigned kHandoffSlotBits = 12;
using HandoffSlots = std::array<HandoffSlot, std::size_t{1} << kHandoffSlotBits>;
inline constinit HandoffSlots* g_handoff_slots = nullptr;

// Turns the path on. False if there is no memory for that.
bool PrepareHandoffs(Nanoseconds look_interval);
void ForgetHandoffsInChild();

inline HandoffSlot& SlotOfKey(Address key) {
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  return (*g_handoff_slots)[key * kGoldenRatio >> (UINT64_WIDTH - kHandoffSlotBits)];
}

void Offer(Address key);

inline bool IsAwaited(Address key) {
  return SlotOfKey(key).waiters.load(std::memory_order_relaxed) != 0;
}

inline void OfferIfAwaited(Address key) {
  if (IsAwaited(key)) Offer(key);
}

enum class WaitEnd : std::uint8_t {
  kWoken,
  kWokenIfItSlept,  // For a call that may as well have returned at once.
  kTimedOut,
  kFailed,
};

class HandoffWait {
 public:
  // Without a key, only the offers that are named to Consider count.
  explicit HandoffWait(Address key = 0);

  // Keeps the latest offer since the wait began. Returns whether this key has had one.
  bool Consider(Address key);

  void End(WaitEnd end);

 private:
  Address key_;
  Nanoseconds began_at_ = 0;
  Handoff latest_;
};

// For the collector: the steps of the offers that were made since then.
void ForEachOfferedStep(Nanoseconds since, const std::function<void(StepId)>& visit);

}  // namespace sampler::runtime
