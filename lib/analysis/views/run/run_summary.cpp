#include "analysis/views/run/run_summary.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <utility>

#include "analysis/profile/references.h"
#include "analysis/profile/stacks.h"
#include "analysis/render/text.h"
#include "analysis/views/run/thread_totals.h"

namespace sampler {
namespace {

// Over the processes, weighted by their CPU time.
double AverageRate(const Profile& profile) {
  if (profile.processes.size() == 1) return profile.processes[0].rate_hz;
  double samples = 0;
  double seconds = 0;
  for (const ThreadTotals& totals : profile.thread_totals) {
    const Process& process = profile.processes[profile.threads[totals.thread].process];
    samples += process.rate_hz * Seconds(totals.cpu_ns());
    seconds += Seconds(totals.cpu_ns());
  }
  return seconds > 0 ? samples / seconds : 0;
}

bool IsCheckpoint(const Process& process) { return process.ended_by == format::kEndedByCheckpoint; }

}  // namespace

const Process& FirstProcess(const Profile& profile) {
  return *std::ranges::min_element(profile.processes, std::less(), &Process::start_unix_us);
}

std::int64_t ProcessCount(const Profile& profile) {
  return std::ranges::count_if(profile.processes, [](const Process& process) {
    return process.program != format::kUnprofiledChildren;
  });
}

RunSummary Summarize(const Profile& profile, const Measure& measure) {
  RunSummary run{.wall_ns = WallTime(profile), .rate_hz = AverageRate(profile)};
  for (const Phase& phase : profile.phases) {
    run.lost_samples += phase.lost_samples;
    run.sampler_cpu_ns += phase.sampler_cpu_ns;
  }
  for (const ThreadTotals& totals : TotalsByThread(profile)) {
    run.threads += profile.threads[totals.thread].count;
    run.cpu_ns += totals.cpu_ns();
    run.system_ns += totals.system_ns;
  }

  const auto is_gap = [](const Function& one) { return one.name == format::kIncompleteFrame; };
  const std::vector<bool> incomplete = StacksThrough(profile, RowsWhere(profile.functions, is_gap));
  std::int64_t complete_samples = 0;
  std::vector<Weight> by_stack(profile.stacks.size());
  Weight unsampled = 0;
  measure.weigh(profile, [&](const Sample& where, Weight weight) {
    run.whole += weight;
    run.samples += where.count;
    if (!incomplete[where.stack]) complete_samples += where.count;
    (where.count == 0 ? unsampled : by_stack[where.stack]) += weight;
  });
  const std::vector<Weight> self = SumByLeaf(profile, by_stack);
  Weight unnamed = 0;
  for (std::size_t function = 0; function < self.size(); ++function) {
    if (!profile.functions[function].named) unnamed += self[function];
  }
  constexpr Nanoseconds kShortNs = 50 * base::kNsPerMs;
  run.is_too_short_to_sample = run.samples == 0 && measure.unit == &kTime &&
                               (measure.side ? run.cpu_ns : run.whole) < kShortNs;
  if (run.samples > 0) run.complete_stacks_pct = Percent(complete_samples, run.samples);
  run.unnamed_pct = Percent(unnamed, run.whole);
  run.unsampled_pct = Percent(unsampled, run.whole);
  return run;
}

bool IsIncomplete(const Profile& profile) {
  return std::ranges::any_of(profile.processes, IsCheckpoint);
}

}  // namespace sampler
