#include "runtime/collector/lock_watch.h"

#include <pthread.h>

#include <algorithm>

namespace sampler::runtime {
namespace {

// The owners of a cycle are read one after another, so only one that lasts is believed.
constexpr Nanoseconds kShortestDeadlock = 50 * kNsPerMs;

bool WaitsForMutex(const LiveThread& thread) { return thread.wait && thread.wait->mutex != 0; }

// A sample counts only if the holder itself found that it held the mutex, and only if it was taken
// during this wait or is still the holder's latest.
Index SampledStackOfHolder(const LiveThread& waiter, const LiveThread& holder) {
  const Hold& hold = holder.hold;
  const bool is_current = hold.time >= waiter.wait->first_seen ||
                          (hold.time == holder.sampled_at && hold.stack == holder.latest_stack);
  return hold.mutex == waiter.wait->mutex && is_current ? hold.stack : kNone;
}

}  // namespace

void LockWatch::NameHolderFromSamples(LiveThread& waiter) {
  if (!WaitsForMutex(waiter)) return;
  const Wait& wait = waiter.wait->wait;
  if (wait.holder_thread == kNone || wait.holder_stack != kNone) return;
  if (const LiveThread* holder =
          FindThread(threads_, recording_.ledger.threads[wait.holder_thread].tid)) {
    SetHolder(waiter, holder->thread, SampledStackOfHolder(waiter, *holder));
  }
}

void LockWatch::Examine(LiveThread& waiter) {
  if (!WaitsForMutex(waiter)) return;
  LiveThread* holder = HolderOf(waiter.wait->mutex);
  if (holder == nullptr) return;
  if (holder->record != nullptr) holder->record->watched_mutex = waiter.wait->mutex;
  SetHolder(waiter, holder->thread, StackOfHolder(waiter, *holder));
  CheckForDeadlock(waiter);
}

LiveThread* LockWatch::HolderOf(Address mutex) {
  const auto owner = SafeRead<pid_t>(mutex + offsetof(pthread_mutex_t, __data.__owner));
  return FindThread(threads_, owner.value_or(0));
}

Index LockWatch::StackOfHolder(const LiveThread& waiter, LiveThread& holder) {
  // The owner was read just before; if it has not run since its look, it holds the mutex there.
  const auto is_still_in_its_wait = [&] {
    return holder.wait && ThreadCpuTime(holder.tid) == holder.totals[Totals::kCpuNs];
  };
  if (&holder == &waiter || is_still_in_its_wait()) return holder.wait->stack;
  if (!holder.is_active) {
    observer_.Look(holder);
    if (HolderOf(waiter.wait->mutex) == &holder && is_still_in_its_wait())
      return holder.wait->stack;
  }
  return SampledStackOfHolder(waiter, holder);
}

void LockWatch::SetHolder(LiveThread& waiter, Index thread, Index stack) {
  const Wait before = waiter.wait->wait;
  const Wait now{before.reason, before.lock, thread, stack};
  if (now == before) return;
  const bool only_adds_detail = before.holder_thread == kNone ||
                                (before.holder_thread == thread && before.holder_stack == kNone);
  if (only_adds_detail) {
    observer_.AmendWait(waiter, now);
  } else {
    observer_.SplitWait(waiter, now);
  }
}

void LockWatch::CheckForDeadlock(LiveThread& waiter) {
  const auto is_stuck = [&](const LiveThread* thread) {
    return thread != nullptr && WaitsForMutex(*thread) && !thread->wait->has_timeout &&
           !thread->wait->reported_as_deadlock && thread->wait->wait.lock != kNone &&
           thread->looked_at - thread->wait->first_seen >= kShortestDeadlock;
  };
  std::vector<LiveThread*> cycle;
  LiveThread* thread = &waiter;
  for (; is_stuck(thread); thread = HolderOf(thread->wait->mutex)) {
    if (std::find(cycle.begin(), cycle.end(), thread) != cycle.end()) break;
    cycle.push_back(thread);
  }
  const auto has_run = [](const LiveThread* member) {
    return ThreadCpuTime(member->tid) != member->totals[Totals::kCpuNs];
  };
  if (cycle.empty() || thread != &waiter || std::any_of(cycle.begin(), cycle.end(), has_run))
    return;

  Deadlock deadlock;
  for (LiveThread* member : cycle) {
    deadlock.time = std::max(deadlock.time, member->wait->first_seen);
    deadlock.members.push_back({member->thread, member->wait->stack, member->wait->wait.lock});
    member->wait->reported_as_deadlock = true;
  }
  recording_.waits.AddDeadlock(std::move(deadlock));
}

}  // namespace sampler::runtime
