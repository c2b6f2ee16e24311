// The size of a run and the quality of its data.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/profile/clock.h"
#include "analysis/profile/profile.h"
#include "format/units.h"

namespace sampler {

struct RunSummary {
  Nanoseconds wall_ns = 0;
  Nanoseconds cpu_ns = 0;
  Nanoseconds clock_ns = 0;  // What percentages are of: all time on the clock, over all threads.
  Nanoseconds sampler_cpu_ns = 0;
  std::int64_t threads = 0;
  std::int64_t samples = 0;  // On the clock.
  std::int64_t lost_samples = 0;
  double rate_hz = 0;
  double complete_stacks_pct = 100;  // Of `samples`.
  double unnamed_pct = 0;            // Self time of functions without a symbol.
  double unsampled_pct = 0;

  // In a longer run, the lack of samples is a finding.
  bool IsTooShortToSample() const {
    constexpr Nanoseconds kShortNs = 50 * format::kNsPerMs;
    return samples == 0 && clock_ns < kShortNs;
  }
};

RunSummary Summarize(const Profile& profile, Clock clock);

// The process that the run started with.
const Process& FirstProcess(const Profile& profile);

// The time during which any process was recorded: processes side by side count once.
Nanoseconds WallTime(const Profile& profile);

// Whether any process is known only from a checkpoint.
bool IsIncomplete(const Profile& profile);

// What the reader of any view should know, such as that the profile is incomplete.
std::vector<std::string> ProfileNotes(const Profile& profile);

}  // namespace sampler
