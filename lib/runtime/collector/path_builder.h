// Turns what threads tell of their paths into steps with stacks.
#pragma once

#include "runtime/collector/live_thread.h"

namespace sampler::runtime {

class PathBuilder {
 public:
  PathBuilder(Recording& recording, LiveThreads& threads, ProcFiles& proc)
      : recording_(recording), threads_(threads), proc_(proc) {}

  void Read(LiveThread& thread, const PathMessage& message);
  static void AfterLook(LiveThread& thread);

  // The rings must be drained between these two: only then are all steps there that lead up to the
  // positions.
  void ReadPositions();
  void MakeOpenEnds();

  void EndThread(LiveThread& thread);

  // At the end of a phase or a pause, right after MakeOpenEnds. No later step reaches back here.
  void StartAfresh(Nanoseconds now);

  // `drain` reads the rings.
  void StayWithinLimit(const std::function<void()>& drain);

 private:
  // Appends steps to one chain.
  struct Chain {
    PathRows& rows;
    LiveThread& thread;
    StepId last;
    Nanoseconds time;
    Nanoseconds taken_at = 0;
  };

  Chain ChainAfter(PathRows& rows, LiveThread& thread, StepId token, Nanoseconds time) const;
  void Append(Chain& chain, ThreadState state, Nanoseconds duration,
              const PathTrail::Sighting& where = {});
  void AppendWaits(Chain& chain, Nanoseconds duration, Nanoseconds from, Nanoseconds until);
  void NoteBriefTurns();
  void AppendWaking(Chain& chain, const PathMessage& message);
  void AppendEnd(PathRows& rows, LiveThread& thread);
  void AddMark(LiveThread& thread, const PathMessage& message);

  Recording& recording_;
  LiveThreads& threads_;
  ProcFiles& proc_;
  Nanoseconds not_before_ = 0;
  std::int64_t samples_ = 0;
  std::int64_t samples_in_brief_turns_ = 0;
};

}  // namespace sampler::runtime
