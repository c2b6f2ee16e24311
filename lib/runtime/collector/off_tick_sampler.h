// Samples the threads that keep step with the tick at other moments: by the perf task clock where
// that is allowed, and else by nudges, which are signals that the collector sends at random times.
//
// A nudge goes only to a thread that was running a moment before. Should it meet a wait all the
// same, the handler repeats that; a thread with waits that can't be repeated gets a note instead.
#pragma once

#include <vector>

#include "runtime/collector/live_thread.h"
#include "runtime/collector/lockstep.h"
#include "runtime/collector/perf_events.h"

namespace sampler::runtime {

class OffTickSampler {
 public:
  OffTickSampler(Recording& recording, LiveThreads& threads, ProcFiles& proc,
                 PerfEvents& perf_events)
      : recording_(recording), threads_(threads), proc_(proc), perf_events_(perf_events) {}

  // After a look at the thread.
  void Examine(LiveThread& thread);

  Nanoseconds next_nudge() const { return nudged_.empty() ? kNever : next_nudge_; }
  void Nudge();

 private:
  Lockstep Judge(const LiveThread& thread, std::int64_t ticks, Nanoseconds& since) const;
  bool SleepsWithSignalOpen(const LiveThread& thread) const;
  bool IsCrowdedIntoStep(LiveThread& thread);
  static void VaryTaskClock(LiveThread& thread);
  bool UseTaskClock(LiveThread& thread);
  void Engage(LiveThread& thread);
  void Release(LiveThread& thread);
  void DropTickSamples(LiveThread& thread);
  bool NudgeIfRunning(LiveThread& thread);
  void ConsiderWait(LiveThread& thread, const KernelStop& stop, std::optional<Nanoseconds> cpu_ns);
  void NoteLockstep(const LiveThread& thread);

  Recording& recording_;
  LiveThreads& threads_;
  ProcFiles& proc_;
  PerfEvents& perf_events_;
  std::vector<pid_t> nudged_;
  Nanoseconds next_nudge_ = 0;
};

}  // namespace sampler::runtime
