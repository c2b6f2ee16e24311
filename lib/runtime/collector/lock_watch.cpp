#include "runtime/collector/lock_watch.h"

#include <algorithm>

namespace sampler::runtime {
namespace {

// The owners of a cycle are read one after another, so only one that lasts is believed.
constexpr Nanoseconds kShortestDeadlock = 50 * kNsPerMs;

// A hold that is shorter than the time between samples is known from one like it, not long ago.
constexpr std::int64_t kMostSamplesSinceHold = 16;

bool WaitsForHolder(const LiveThread& thread) {
  return thread.wait && thread.wait->owner_word != 0;
}

// A sample counts only if the holder itself found that it held the lock.
Index SampledStackOfHolder(const LiveThread& waiter, const LiveThread& holder) {
  const std::uint16_t mark = WatchedLocks::MarkOf(waiter.wait->owner_word);
  const auto* hold = std::ranges::find(holder.holds, mark, &Hold::mark);
  if (hold == holder.holds.end()) return kNone;
  const bool is_current = hold->time >= waiter.wait->first_seen ||
                          holder.sample_count - hold->sample_number < kMostSamplesSinceHold;
  return is_current ? hold->stack : kNone;
}

}  // namespace

void LockWatch::NoteSample(LiveThread& thread, const WatchedLocks::Held& held) {
  ++thread.sample_count;
  for (std::size_t place = 0; place < held.size(); ++place) {
    if (held[place] == 0) continue;
    // The lock may have had another place before.
    for (Hold& older : thread.holds) {
      if (older.mark == held[place]) older = {};
    }
    thread.holds[place] = {held[place], thread.latest_stack, thread.sampled_at,
                           thread.sample_count};
  }
}

void LockWatch::NameHolderFromSamples(LiveThread& waiter) {
  if (!WaitsForHolder(waiter)) return;
  const Wait& wait = waiter.wait->wait;
  if (wait.holder_thread == kNone || wait.holder_stack != kNone) return;
  if (const LiveThread* holder =
          FindThread(threads_, recording_.ledger.threads[wait.holder_thread].tid)) {
    SetHolder(waiter, holder->thread, SampledStackOfHolder(waiter, *holder));
  }
}

void LockWatch::Examine(LiveThread& waiter) {
  if (!WaitsForHolder(waiter)) return;
  LiveThread* holder = HolderOf(waiter.wait->owner_word);
  if (holder == nullptr) return;
  if (holder->record != nullptr) {
    holder->record->watched_locks.Watch(waiter.wait->owner_word, waiter.looked_at);
  }
  SetHolder(waiter, holder->thread, StackOfHolder(waiter, *holder));
  CheckForDeadlock(waiter);
}

LiveThread* LockWatch::HolderOf(Address owner_word) {
  return FindThread(threads_, SafeRead<pid_t>(owner_word).value_or(0));
}

Index LockWatch::StackOfHolder(const LiveThread& waiter, LiveThread& holder) {
  // The owner was read just before; if it has not run since its look, it holds the lock there.
  const auto is_still_in_its_wait = [&] {
    return holder.wait && ThreadCpuTime(holder.tid) == holder.totals[Totals::kCpuNs];
  };
  if (&holder == &waiter || is_still_in_its_wait()) return holder.wait->stack;
  if (!holder.is_active) {
    observer_.Look(holder);
    if (HolderOf(waiter.wait->owner_word) == &holder && is_still_in_its_wait())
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
    return thread != nullptr && WaitsForHolder(*thread) && !thread->wait->has_timeout &&
           !thread->wait->reported_as_deadlock && thread->wait->wait.lock != kNone &&
           thread->looked_at - thread->wait->first_seen >= kShortestDeadlock;
  };
  std::vector<LiveThread*> cycle;
  LiveThread* thread = &waiter;
  for (; is_stuck(thread); thread = HolderOf(thread->wait->owner_word)) {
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
