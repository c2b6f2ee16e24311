// --slower-than: the timed calls, and passes through sections, that took at least some time.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/filter/time_window.h"
#include "analysis/profile/profile.h"
#include "analysis/profile/status.h"

namespace sampler {

// "50ms" or "p99", for everything that was timed or, after "NAME=", for what has that name.
struct SlowLimit {
  std::string name;
  Nanoseconds length_ns = 0;
  std::optional<double> fraction;

  static absl::StatusOr<SlowLimit> Parse(const std::string& text);
};

// All probes, or all sections, of one name.
struct TimedThing {
  std::string name;
  bool is_section = false;
  Nanoseconds limit_ns = 0;
  Durations all;
  std::int64_t unfinished = 0;
  std::vector<Pass> slow_passes;  // Like the next: only those in which a sample fell.
  std::vector<Pass> typical_passes;

  std::string CountText(std::int64_t count) const;  // "3 calls of parse"
};

// Those that the limits name. Fails if there is none, or if the profile has no passes to go by.
absl::StatusOr<std::vector<TimedThing>> FindSlowPasses(const Profile& profile,
                                                       const std::vector<std::string>& limits);

// The part of a histogram from `limit_ns` on, and that below it.
Durations SlowPart(const Durations& all, Nanoseconds limit_ns);
Durations TypicalPart(const Durations& all, Nanoseconds limit_ns);

struct TimedTotals {
  Table<CallTotals> calls;
  Table<SectionTotals> sections;
};

// The profile's, with single lengths in place of each bucket whose passes are all there.
TimedTotals SharpenedTotals(const Profile& profile);

// Leaves only the slow ones in the totals of these things, as `unfiltered` had them.
void KeepSlowTotals(const std::vector<TimedThing>& things, const TimedTotals& unfiltered,
                    Profile& profile);

// What the reader must know about the slow passes that were found, and those that can't be.
std::vector<std::string> SlowPassNotes(const Profile& profile,
                                       const std::vector<TimedThing>& things);

// When each thread was inside some passes.
class PassSpans {
 public:
  PassSpans(const Profile& profile, std::vector<Pass> passes);

  bool Contain(Ref<Thread> thread, Nanoseconds time_ns) const;
  bool Contain(const Sample& sample) const {
    return sample.seen_ns != 0 && Contain(sample.thread, sample.seen_ns);
  }

 private:
  std::vector<std::vector<TimeSpan>> by_thread_;  // Sorted, and apart from each other.
};

}  // namespace sampler
