// The size of a run and the quality of its data.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/measure/measure.h"

namespace sampler {

struct RunSummary {
  Nanoseconds wall_ns = 0;
  Nanoseconds cpu_ns = 0;
  Nanoseconds system_ns = 0;  // Part of cpu_ns.
  Weight whole = 0;           // What percentages are of: all that the measure weighs.
  Nanoseconds sampler_cpu_ns = 0;
  std::int64_t threads = 0;
  std::int64_t samples = 0;  // Behind `whole`.
  std::int64_t lost_samples = 0;
  double rate_hz = 0;
  double complete_stacks_pct = 100;  // Of `samples`.
  double unnamed_pct = 0;            // Self time of functions without a symbol.
  double unsampled_pct = 0;

  bool is_too_short_to_sample = false;  // In a longer run, the lack of samples is a finding.
};

RunSummary Summarize(const Profile& profile, const Measure& measure);

// The process that the run started with.
const Process& FirstProcess(const Profile& profile);

// Without those that stand for unprofiled children.
std::int64_t ProcessCount(const Profile& profile);

// The time during which any process was recorded: processes side by side count once.
Nanoseconds WallTime(const Profile& profile);

// Whether any process is known only from a checkpoint.
bool IsIncomplete(const Profile& profile);

}  // namespace sampler
