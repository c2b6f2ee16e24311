#include "analysis/measure/cpu_sides.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <map>

#include "analysis/render/text.h"

namespace sampler {

Blindness CpuTimeOfUnknownSide(const Profile& profile) {
  constexpr double kWorthSayingPct = 1;
  std::vector<bool> has_sides(profile.processes.size());
  for (const Sample& sample : profile.samples) {
    if (sample.cpu_mode != kNone) has_sides[profile.threads[sample.thread].process] = true;
  }
  Nanoseconds cpu_ns = 0;
  Nanoseconds unknown_ns = 0;
  std::map<std::string_view, Nanoseconds> by_reason;
  WeighRunning(profile, [&](const Sample& sample, Weight weight) {
    cpu_ns += weight;
    if (sample.cpu_mode != kNone) return;
    unknown_ns += weight;
    if (sample.count == 0) {
      by_reason["is [unsampled]"] += weight;
    } else if (has_sides[profile.threads[sample.thread].process]) {
      by_reason["was not sampled on a tick"] += weight;
    } else {
      by_reason["was recorded without them, as by an earlier version"] += weight;
    }
  });
  const double percent = Percent(unknown_ns, cpu_ns);
  if (percent < kWorthSayingPct) return {percent};

  std::vector<std::string> reasons;
  reasons.reserve(by_reason.size());
  for (const auto& [reason, time_ns] : by_reason) {
    reasons.push_back(FormatDuration(time_ns) + " " + std::string(reason));
  }
  return {percent,
          absl::StrCat("User and system time are unknown for ", FormatPercent(percent),
                       " of the CPU time, which is left out: ", absl::StrJoin(reasons, "; "),
                       ". `sampler threads` has the kernel's totals.")};
}

}  // namespace sampler
