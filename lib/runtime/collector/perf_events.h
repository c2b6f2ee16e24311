// The two uses of perf_event_open: sampling above the kernel's tick, and counters. The collector
// opens each thread's events, so the host never sees a descriptor.
#pragma once

#include <string>
#include <vector>

#include "format/perf_events.h"
#include "runtime/collector/live_thread.h"

namespace sampler::runtime {

struct CounterStatus {
  std::string name;
  const format::PerfEvent* event = nullptr;
  bool supported = false;
  bool user_mode_only = false;
  std::string reason;
};

class PerfEvents {
 public:
  PerfEvents(const std::vector<std::string>& counters, Notes& notes);

  // Opens what the thread lacks, and closes its task clock if that isn't wanted or safe just now.
  void Update(LiveThread& thread);
  void Close(LiveThread& thread);

  // Sets an open task clock to the thread's `wanted_period`.
  static void ChangePeriod(LiveThread& thread);

  // Raises the thread's counter totals.
  void ReadCounters(LiveThread& thread) const;

  // Unlike a timer, a task clock queues a signal for every period. One that is still queued kills
  // the program that exec starts, and one that finds the queue full becomes a SIGIO.
  void AllowTaskClocks(bool allowed) { task_clocks_allowed_ = allowed; }
  bool allows_signals() const { return task_clocks_allowed_; }
  void NoteSignalLimit();

  bool in_use() const { return !counters_.empty() || g_sampling.uses_task_clocks; }
  bool used_task_clock() const { return used_task_clock_; }
  const std::vector<CounterStatus>& counters() const { return counters_; }

 private:
  bool WantsTaskClock(LiveThread& thread);
  void OpenTaskClock(LiveThread& thread, Nanoseconds period);
  void OpenCounters(LiveThread& thread);

  Notes& notes_;
  std::vector<CounterStatus> counters_;
  bool task_clocks_allowed_ = true;
  bool task_clocks_refused_ = false;
  bool used_task_clock_ = false;
};

// The least RLIMIT_SIGPENDING under which task clocks are used.
inline constexpr rlim_t kSignalQueueForTaskClocks = 2048;

}  // namespace sampler::runtime
