// A thread's sampling timer.
//
// It runs on the thread's tick clock, so it fires only on a tick that found the thread running,
// and on the way back to user mode: it never wakes a waiting thread. Each tick stands for the same
// time, which keeps the shares fair even for threads that live for less than one.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <csignal>

#include "runtime/sys/clock.h"
#include "runtime/sys/futex.h"

namespace sampler::runtime {

struct SamplingPlan {
  Nanoseconds tick = 0;
  Nanoseconds timer_period = 0;
  Nanoseconds task_clock_period = 0;  // 0 unless the rate asked for is above the kernel's tick.
  std::atomic<bool> uses_task_clocks{
      false};  // For that rate, or for a thread in step with the tick.
  std::atomic<bool> recording{false};
  bool collects_inside_probes = false;  // Only where a thread's CollectionMeter says so.
};

inline constinit SamplingPlan g_sampling;

// The thread itself and the collector may both call these.
class CpuTimer {
 public:
  // Creates the timer if it is missing and can be afforded, and arms or disarms it to match
  // g_sampling. Returns whether there is one.
  bool Update(pid_t tid);

  // Frees the timer for a busier thread.
  void GiveUp();

  // For good, at the thread's end.
  void Close();

  bool exists() const { return id_ != kNoTimer; }
  bool closed() const { return closed_; }

  // Whether the thread runs, or ended, without a timer.
  bool is_lacking() const { return lacking_; }

  // Whether a signal came from one of these timers. Signal-safe.
  static bool Sent(const siginfo_t& info) {
    return info.si_code == SI_TIMER && info.si_value.sival_ptr == &g_sampling;
  }

  // Each timer takes one of the queued signals that RLIMIT_SIGPENDING allows, and we leave half of
  // those to the host. Negative once the host has lowered the limit below what we took.
  static long SpareTimers();

  // False under a limit so low that a timer, once freed, can't be made again.
  static bool CanReplaceTimers();

  // Whether a thread has had to go without.
  static bool RanShort();

 private:
  static constexpr int kNoTimer = -1;

  void Create(pid_t tid);
  void Delete();

  Mutex mutex_;
  std::atomic<int> id_{kNoTimer};
  bool armed_ = false;
  std::atomic<bool> closed_{false};
  std::atomic<bool> lacking_{true};
};

}  // namespace sampler::runtime
