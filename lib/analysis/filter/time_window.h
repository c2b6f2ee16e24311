// The stretch of a run between --from and --to.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "analysis/profile/profile.h"

namespace sampler {

struct TimeSpan {
  Nanoseconds start_ns = 0;
  Nanoseconds end_ns = 0;

  Nanoseconds length_ns() const { return end_ns - start_ns; }
  bool Contains(Nanoseconds time_ns) const { return start_ns <= time_ns && time_ns < end_ns; }

  // The part of this span inside `bounds`; of length 0 if there is none.
  TimeSpan Within(TimeSpan bounds) const {
    const Nanoseconds start = std::max(start_ns, bounds.start_ns);
    return {.start_ns = start, .end_ns = std::max(start, std::min(end_ns, bounds.end_ns))};
  }
};

// The time over which a row's duration is spread. That is more than its duration if it has no
// place in time, or was merged into a bucket.
TimeSpan SpanOf(const Profile& profile, const Sample& sample);

// Its times count from the start of the first process of a run.
class TimeWindow {
 public:
  TimeWindow(const Profile& profile, std::optional<Nanoseconds> from_ns,
             std::optional<Nanoseconds> to_ns);

  // The window on the clock of the process that `thread` belongs to.
  TimeSpan For(const Thread& thread) const { return by_process_[thread.process]; }

  // The part of each sample's duration that lies inside.
  std::vector<Nanoseconds> KeptDurations(const Profile& profile) const;

  // For each phase, whether any of it lies inside.
  std::vector<bool> OverlappedPhases(const Profile& profile) const;

  // Moves the starts and ends of phases, threads and samples inside, and removes later deadlocks.
  // Blocks that were born earlier and are still alive are held over.
  void Clip(Profile& profile) const;

 private:
  std::vector<TimeSpan> by_process_;
};

}  // namespace sampler
