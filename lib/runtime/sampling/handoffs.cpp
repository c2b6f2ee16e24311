#include "runtime/sampling/handoffs.h"

#include <algorithm>

#include "runtime/sampling/path_runner.h"
#include "runtime/sys/pages.h"

namespace sampler::runtime {
namespace {

// By chance, looks next to never miss this many of their intervals.
constexpr Nanoseconds kMostIntervalsMissed = 10;
constexpr Nanoseconds kLeastCarried = 100 * kNsPerMs;

// A writer may have lost its core, or be the code that our own signal handler interrupted.
constexpr int kMostTries = 200;

void WriteSlot(HandoffSlot& slot, Address key, const Handoff& handoff) {
  for (int tries = 0; tries < kMostTries; ++tries) {
    std::uint32_t version = slot.version.load(std::memory_order_relaxed);
    if (version % 2 != 0 || !slot.version.compare_exchange_weak(version, version + 1)) continue;
    std::atomic_thread_fence(std::memory_order_release);
    if (slot.key != key || slot.handoff.time < handoff.time) {
      slot.key = key;
      slot.handoff = handoff;
    }
    slot.version.store(version + 2, std::memory_order_release);
    return;
  }
}

Handoff ReadSlot(const HandoffSlot& slot, Address key) {
  for (int tries = 0; tries < kMostTries; ++tries) {
    const std::uint32_t version = slot.version.load(std::memory_order_acquire);
    const Handoff handoff = slot.key == key ? slot.handoff : Handoff{};
    std::atomic_thread_fence(std::memory_order_acquire);
    if (version % 2 == 0 && version == slot.version.load()) return handoff;
  }
  return {};
}

void KeepWaitIfSeen(PathMessage::Kind kind) {
  ThreadRecord* record = RecordForPath();
  if (record == nullptr) return;
  const PathState& state = record->path;
  if (state.seen_blocked_at.load(std::memory_order_relaxed) < state.position.settled_at) return;
  if (PathRunner runner{record}) runner.KeepSeenWait(kind);
}

}  // namespace

bool PrepareHandoffs(Nanoseconds look_interval) {
  g_handoff_slots = static_cast<HandoffSlots*>(MapPages(sizeof(HandoffSlots)));
  g_path_plan = {.is_followed = g_handoff_slots != nullptr,
                 .most_carried_ns = std::max(kMostIntervalsMissed * look_interval, kLeastCarried)};
  return g_path_plan.is_followed;
}

void ForgetHandoffsInChild() {
  if (g_handoff_slots != nullptr) DiscardPages(g_handoff_slots, sizeof(HandoffSlots));
}

void Offer(Address key) {
  if (PathRunner runner{RecordForPath()}) WriteSlot(SlotOfKey(key), key, runner.Give());
}

HandoffWait::HandoffWait(Address key) : key_(key) {
  KeepWaitIfSeen(PathMessage::kBlocked);
  began_at_ = Now();
  if (key_ != 0) ++SlotOfKey(key_).waiters;
}

bool HandoffWait::Consider(Address key) {
  const Handoff handoff = ReadSlot(SlotOfKey(key), key);
  if (handoff.time <= began_at_) return false;
  if (handoff.time > latest_.time) latest_ = handoff;
  return true;
}

void HandoffWait::End(WaitEnd end) {
  if (key_ != 0) --SlotOfKey(key_).waiters;
  if (end == WaitEnd::kTimedOut) return KeepWaitIfSeen(PathMessage::kTimedOut);
  if (end == WaitEnd::kFailed) return;
  if (key_ != 0) Consider(key_);
  if (latest_.time == 0) return;
  PathRunner runner(RecordForPath());
  if (runner && (end == WaitEnd::kWoken || runner.HasSleptSinceSettled())) runner.Take(latest_);
}

void ForEachOfferedStep(Nanoseconds since, const std::function<void(StepId)>& visit) {
  for (const HandoffSlot& slot : *g_handoff_slots) {
    if (slot.handoff.time >= since) visit(slot.handoff.token.step);
  }
}

}  // namespace sampler::runtime
