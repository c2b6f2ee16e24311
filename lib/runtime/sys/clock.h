// The clocks that the runtime reads. All of this is signal-safe.
#pragma once

#include <sys/time.h>

#include <atomic>
#include <cstdint>
#include <ctime>
#include <limits>
#include <optional>

#include "base/units.h"
#include "runtime/sys/annotations.h"
#include "runtime/sys/syscall.h"

namespace sampler::runtime {

using base::kNsPerMs;
using base::kNsPerSecond;
using base::kNsPerUs;

using Nanoseconds = std::int64_t;
inline constexpr Nanoseconds kNever = std::numeric_limits<Nanoseconds>::max();

inline Nanoseconds ToNanoseconds(const timespec& time) {
  return time.tv_sec * kNsPerSecond + time.tv_nsec;
}
inline Nanoseconds ToNanoseconds(const timeval& time) {
  return time.tv_sec * kNsPerSecond + time.tv_usec * kNsPerUs;
}
inline timespec ToTimespec(Nanoseconds time) { return {time / kNsPerSecond, time % kNsPerSecond}; }

// Some thread may have asked for SIGSEGV on reading the time-stamp counter, which libc's clock
// reads too.
inline constinit std::atomic<bool> g_counter_may_fault{false};

// To be called before the host's prctl, since a sample may follow it at once.
void WatchForCounterFaults(const SyscallArguments& prctl_arguments);

// Binds Now() to libc's own clock, past preloaded libraries that fake the time.
void FindRealClock();

// The monotonic clock.
SAMPLER_SIGNAL_SAFE Nanoseconds Now();

// The length of the kernel's tick, which is as often as a CPU timer can fire.
Nanoseconds KernelTick();

// The kernel's three clocks of a thread. The first two advance by a whole tick whenever a tick
// finds the thread running; only the last is exact.
enum class CpuClock : unsigned { kAllTicks = 0, kUserTicks = 1, kExact = 2 };

// The id of a thread's clock, as pthread_getcpuclockid makes it. Thread 0 is the caller.
inline clockid_t ThreadClockId(pid_t tid, CpuClock clock) {
  constexpr unsigned kPerThread = 4;
  constexpr unsigned kTidShift = 3;
  return static_cast<clockid_t>((~static_cast<unsigned>(tid) << kTidShift) | kPerThread |
                                static_cast<unsigned>(clock));
}

inline std::optional<Nanoseconds> ReadClock(clockid_t clock) {
  timespec time{};
  if (Syscall(SYS_clock_gettime, clock, &time) != 0) return std::nullopt;
  return ToNanoseconds(time);
}

// Empty if the thread has ended.
inline std::optional<Nanoseconds> ThreadCpuTime(pid_t tid, CpuClock clock = CpuClock::kExact) {
  return ReadClock(ThreadClockId(tid, clock));
}

inline Nanoseconds OwnCpuTime() { return ThreadCpuTime(0).value_or(0); }

inline void SleepFor(Nanoseconds length) {
  const timespec time = ToTimespec(length);
  Syscall(SYS_nanosleep, &time, nullptr);
}

}  // namespace sampler::runtime
