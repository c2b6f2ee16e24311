// Looks at threads from outside, and never signals one: a signal would cut its wait short.
//
// The kernel's clocks say exactly how long a thread was blocked between two looks. The looks say
// where: that time goes to the waits seen on either side of it, or is carried to the next one seen.
// So a look that comes late, or that has to be thrown away, can't make short waits vanish.
#pragma once

#include "runtime/collector/live_thread.h"
#include "runtime/collector/sheet_reader.h"

namespace sampler::runtime {

class WaitObserver {
 public:
  // With an `interval` of 0 it keeps the totals, and records no waits.
  WaitObserver(Recording& recording, ProcFiles& proc, SheetReader& sheets, Nanoseconds interval)
      : recording_(recording), proc_(proc), sheets_(sheets), interval_(interval) {}

  // Returns false if the thread has gone.
  bool Look(LiveThread& thread);

  // For a thread that has handed over its final figures.
  void LookBack(LiveThread& thread, Nanoseconds ended_at, Nanoseconds cpu_ns);

  // Makes the thread's wait go on in a new row, with these details.
  void SplitWait(LiveThread& thread, const Wait& wait);

  // Fills in details that were unknown for the thread's wait so far.
  void AmendWait(LiveThread& thread, const Wait& wait);

  // At the end of a phase or a pause: nothing that came before is carried over.
  static void ForgetCarriedTime(LiveThread& thread);

 private:
  void Measure(LiveThread& thread, Nanoseconds now, Nanoseconds cpu_ns, bool read_ready_time);
  std::optional<OpenWait> ObserveWithRetries(LiveThread& thread);
  std::optional<OpenWait> Observe(LiveThread& thread, bool& was_spoiled);
  // For a second look at the same wait, which knew more than the first.
  void AmendStack(LiveThread& thread, Index stack);
  void AssignBlockedTime(LiveThread& thread, std::optional<OpenWait> next, Nanoseconds gap);
  void FollowExcursion(LiveThread& thread, const std::optional<OpenWait>& previous,
                       Nanoseconds gap);
  void AssignReadyTime(LiveThread& thread);
  void Extend(LiveThread& thread, Nanoseconds time, int looks);
  void NoteUnreadableProc();
  bool records_waits() const { return interval_ != 0 && g_sampling.recording; }

  Recording& recording_;
  ProcFiles& proc_;
  SheetReader& sheets_;
  Nanoseconds interval_;
  Nanoseconds next_patient_retry_ = 0;
  std::vector<Address> frames_;
};

}  // namespace sampler::runtime
