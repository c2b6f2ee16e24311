#include <algorithm>
#include <map>

#include "analysis/profile/origins.h"
#include "analysis/profile/stacks.h"
#include "analysis/views/run/phase_rows.h"
#include "analysis/views/run/run_summary.h"
#include "analysis/views/run/thread_totals.h"
#include "analysis/views/run/views.h"

namespace sampler {
namespace {

struct PhaseSamples {
  std::int64_t count = 0;
  Nanoseconds clock_ns = 0;
  std::map<Index, Nanoseconds> self_by_function;  // Without [unsampled].
};

std::vector<PhaseSamples> SamplesByPhase(const Profile& profile, Clock clock) {
  std::vector<PhaseSamples> phases(profile.phases.size());
  for (const Sample& sample : profile.samples) {
    if (!IsOnClock(sample, clock)) continue;
    PhaseSamples& phase = phases[sample.phase];
    phase.count += sample.count;
    phase.clock_ns += sample.duration_ns;
    if (sample.count == 0) continue;
    phase.self_by_function[LeafFunction(profile, sample.stack)] += sample.duration_ns;
  }
  return phases;
}

// The share and the name of the function with the most self time.
Row TopFunctionCells(const Profile& profile, const PhaseSamples& samples) {
  const auto top = std::ranges::max_element(samples.self_by_function, std::less(),
                                            [](const auto& entry) { return entry.second; });
  if (top == samples.self_by_function.end()) return Row(2);
  return {Percent(top->second, samples.clock_ns), profile.functions[top->first].name};
}

}  // namespace

Sheet PhasesSheet(const Profile& profile, Clock clock) {
  const auto has_file = [](const Phase& phase) { return phase.snapshot > 0; };
  Sheet sheet{.columns = PhaseColumns(profile), .text_rows = kPhaseRowsInText};
  sheet.columns.insert(
      sheet.columns.end(),
      {{"start_s", Kind::kSeconds},
       {"wall_s", Kind::kSeconds},
       {"cpu_s", Kind::kSeconds},
       {"samples", Kind::kCount},
       {"snapshot", Kind::kId, /*in_text=*/std::ranges::any_of(profile.phases, has_file)},
       {"top_pct", Kind::kPercent},
       {"top_function", Kind::kFunction}});

  const std::vector<PhaseSamples> samples = SamplesByPhase(profile, clock);
  const std::vector<Nanoseconds> offsets = OffsetsInRun(profile);
  for (const auto& [index, totals] : TotalsByPhase(profile)) {
    const Phase& phase = profile.phases[index];
    Row& row = sheet.rows.emplace_back(PhaseCells(profile, phase));
    row.insert(row.end(), {Seconds(offsets[phase.process] + phase.start_ns), Seconds(phase.wall_ns),
                           Seconds(totals.cpu_ns()), samples[index].count,
                           has_file(phase) ? Value(phase.snapshot) : Value()});
    const Row top = TopFunctionCells(profile, samples[index]);
    row.insert(row.end(), top.begin(), top.end());
  }
  sheet.summary = {{"phases", Kind::kCount, std::ssize(sheet.rows)},
                   {"wall_s", Kind::kSeconds, Seconds(WallTime(profile))},
                   {"cpu_s", Kind::kSeconds, Seconds(SumOfTotals(profile.thread_totals).cpu_ns())}};
  return sheet;
}

}  // namespace sampler
