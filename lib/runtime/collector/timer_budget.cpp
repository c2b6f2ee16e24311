#include "runtime/collector/timer_budget.h"

#include <algorithm>

namespace sampler::runtime {
namespace {

// A timer moves only to a thread that has run this much more recently than its owner.
constexpr Nanoseconds kIdleEnoughToLoseTimer = 20 * kNsPerMs;

}  // namespace

void ShareOutTimers(LiveThreads& threads) {
  std::vector<LiveThread*> owners;
  std::vector<LiveThread*> waiting;
  for (auto& [tid, thread] : threads) {
    if (thread.record == nullptr || thread.record->timer.closed()) continue;
    if (thread.record->timer.exists()) {
      owners.push_back(&thread);
    } else if (thread.is_active) {
      waiting.push_back(&thread);
    }
  }
  std::sort(owners.begin(), owners.end(),
            [](const LiveThread* a, const LiveThread* b) { return a->ran_at > b->ran_at; });
  const auto take_from_idlest = [&] {
    owners.back()->record->timer.GiveUp();
    owners.pop_back();
  };
  while (!owners.empty() && CpuTimer::SpareTimers() < 0) take_from_idlest();

  for (LiveThread* thread : waiting) {
    const bool can_move =
        !owners.empty() && thread->ran_at - owners.back()->ran_at > kIdleEnoughToLoseTimer;
    if (can_move && CpuTimer::SpareTimers() == 0 && CpuTimer::CanReplaceTimers())
      take_from_idlest();
    thread->record->timer.Update(thread->tid);
  }
}

}  // namespace sampler::runtime
