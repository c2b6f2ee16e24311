#include "runtime/sampling/cpu_timer.h"

#include <sys/resource.h>

#include <algorithm>
#include <mutex>

#include "runtime/signals/own_signal.h"
#include "runtime/sys/per_process.h"
#include "runtime/sys/random.h"

namespace sampler::runtime {
namespace {

// The holder may be a thread that a fatal signal has stopped, waiting for the collector.
constexpr Nanoseconds kLongestTimerWait = 10 * kNsPerMs;

constexpr Nanoseconds kLongestWaitToClose = kNsPerSecond;

SAMPLER_PER_PROCESS std::atomic<long> g_timers_in_use{0};
SAMPLER_PER_PROCESS std::atomic<bool> g_timers_ran_short{false};

long AllowedTimers() {
  rlimit limit{};
  Syscall(SYS_getrlimit, RLIMIT_SIGPENDING, &limit);
  return static_cast<long>(std::min<rlim_t>(limit.rlim_cur, INT_MAX) / 2);
}

}  // namespace

bool CpuTimer::Update(pid_t tid) {
  if (!mutex_.LockUntil(Now() + kLongestTimerWait)) return exists();
  const std::lock_guard hold(mutex_, std::adopt_lock);
  if (!exists() && !closed_ && SpareTimers() > 0) Create(tid);
  if (!exists() && !closed_) g_timers_ran_short = true;
  const bool wanted = g_sampling.recording;
  if (exists() && armed_ != wanted) {
    // A random first period gives a short thread its fair chance at any rate.
    const Nanoseconds period = g_sampling.timer_period;
    const itimerspec running{ToTimespec(period), ToTimespec(1 + RandomBelow(period, Now()))};
    const itimerspec setting = wanted ? running : itimerspec{};
    Syscall(SYS_timer_settime, id_.load(), 0, &setting, nullptr);
    armed_ = wanted;
  }
  return exists();
}

void CpuTimer::GiveUp() {
  if (!mutex_.LockUntil(Now() + kLongestTimerWait)) return;
  const std::lock_guard hold(mutex_, std::adopt_lock);
  Delete();
  lacking_ = !closed_;
}

void CpuTimer::Close() {
  closed_ = true;
  // Without the lock, its holder is code that a handler has left for good.
  const bool is_locked = mutex_.LockUntil(Now() + kLongestWaitToClose);
  Delete();
  if (is_locked) mutex_.unlock();
}

long CpuTimer::SpareTimers() {
  // With no room at all, freeing a timer would win the host nothing.
  const long allowed = AllowedTimers();
  return allowed == 0 ? 0 : allowed - g_timers_in_use;
}

bool CpuTimer::CanReplaceTimers() { return AllowedTimers() > 0; }

bool CpuTimer::RanShort() { return g_timers_ran_short; }

void CpuTimer::Create(pid_t tid) {
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = OwnSignal();
  event.sigev_value.sival_ptr = &g_sampling;
  event._sigev_un._tid = tid;
  int id = kNoTimer;
  if (Syscall(SYS_timer_create, ThreadClockId(tid, CpuClock::kAllTicks), &event, &id) != 0) return;
  id_ = id;
  armed_ = false;
  lacking_ = false;
  ++g_timers_in_use;
}

void CpuTimer::Delete() {
  if (!exists()) return;
  Syscall(SYS_timer_delete, id_.exchange(kNoTimer));
  --g_timers_in_use;
}

}  // namespace sampler::runtime
