// Follows every thread of the process from birth to death: reads its samples, looks at it, and
// books the kernel's totals for it into the ledger.
#pragma once

#include <unordered_set>

#include "format/settings.h"
#include "runtime/collector/heap_reader.h"
#include "runtime/collector/live_thread.h"
#include "runtime/collector/lock_watch.h"
#include "runtime/collector/look_schedule.h"
#include "runtime/collector/off_tick_sampler.h"
#include "runtime/collector/path_builder.h"
#include "runtime/collector/perf_events.h"
#include "runtime/collector/sheet_reader.h"
#include "runtime/collector/wait_observer.h"

namespace sampler::runtime {

// The thread that loaded the library, or that forked.
struct FirstThread {
  pid_t tid = 0;
  Nanoseconds cpu_before_load_ns = 0;  // Part of the run, though no sample saw it.
  // No part of the run: an earlier program's profile holds it, or other threads used it.
  Usage skipped;
  Nanoseconds skipped_process_cpu_ns = 0;
};

class ThreadTracker {
 public:
  ThreadTracker(Recording& recording, const format::Settings& settings);

  // Takes on the threads that exist at the start.
  void Start(const FirstThread& first);

  // Reads the rings, and takes note of the threads that began or ended.
  void Drain();

  // One round of looks. Returns the time until the next is due, or 0 if waits aren't observed.
  Nanoseconds LookAround();

  // What needs doing only now and then.
  void Maintain();

  // Books every thread's totals up to now into the current phase, unless recording is paused.
  // Returns the time up to which that was.
  Nanoseconds Settle();

  // To be called right after Settle().
  void SetRecording(bool recording);
  void StartAfresh();
  void RefreshNames();

  // Descriptors come back by themselves, as far as the limit allows.
  void CloseDescriptors();
  void UpdatePerfEvents();
  void BeforeCollectorRestarts();

  // Whether the collector is the last thread alive, which would keep the process from ending.
  bool HostHasGone();

  ProcFiles& proc() { return proc_; }
  PerfEvents& perf_events() { return perf_events_; }
  OffTickSampler& off_tick() { return off_tick_; }
  SheetReader& sheets() { return sheets_; }
  PathBuilder& path() { return path_; }
  LiveThreads& threads() { return threads_; }
  Nanoseconds look_interval() const { return look_interval_; }

 private:
  LiveThread& Add(pid_t tid, Nanoseconds born);
  LiveThread& Adopt(ThreadRecord& record);
  void AdoptUnknownThreads(bool at_start);
  void ReadSamples(LiveThread& thread);
  void LookAt(const std::vector<LiveThread*>& round);
  void ReadTotals(LiveThread& thread);
  void ReadName(LiveThread& thread);
  void Book(LiveThread& thread);
  void BookProcess(Nanoseconds process_cpu_ns);
  void SkipEarlierWork(LiveThread& thread);
  void NoteUnsampledThreads();
  static void RaiseTotals(const Usage& usage, Totals& totals);
  void RetireEnded(LiveThread& thread);
  void Retire(LiveThread& thread);
  void FollowLedger(const LedgerMoves& moves);

  Recording& recording_;
  Nanoseconds look_interval_;  // 0 if waits are not observed.
  LiveThreads threads_;
  std::unordered_set<pid_t> retired_;  // Ended, but perhaps still listed in /proc.
  ProcFiles proc_;
  PerfEvents perf_events_;
  SheetReader sheets_{recording_, threads_};
  HeapReader heap_{recording_, threads_};
  WaitObserver observer_{recording_, proc_, sheets_, look_interval_};
  LockWatch lock_watch_{recording_, threads_, observer_};
  OffTickSampler off_tick_{recording_, threads_, proc_, perf_events_};
  PathBuilder path_{recording_, threads_, proc_};
  LookSchedule schedule_{threads_};
  std::vector<Address> frames_;
  std::vector<pid_t> gone_;
  Nanoseconds explained_cpu_ns_ = 0;  // The part of the process's CPU clock that is dealt with.
  Nanoseconds own_cpu_ns_ = 0;
  Nanoseconds settled_at_ = 0;
};

}  // namespace sampler::runtime
