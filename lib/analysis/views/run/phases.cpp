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
  Weight whole = 0;
  std::map<Index, Weight> self_by_function;  // Without [unsampled].
};

std::vector<PhaseSamples> SamplesByPhase(const Profile& profile, const Measure& measure) {
  std::vector<PhaseSamples> phases(profile.phases.size());
  measure.weigh(profile, [&](const Sample& where, Weight weight) {
    PhaseSamples& phase = phases[where.phase];
    phase.count += where.count;
    phase.whole += weight;
    if (where.count > 0) phase.self_by_function[LeafFunction(profile, where.stack)] += weight;
  });
  return phases;
}

// The share and the name of the function with the most self time.
Row TopFunctionCells(const Profile& profile, const PhaseSamples& samples) {
  const auto top = std::ranges::max_element(samples.self_by_function, std::less(),
                                            [](const auto& entry) { return entry.second; });
  if (top == samples.self_by_function.end()) return Row(2);
  return {Percent(top->second, samples.whole), profile.functions[top->first].name};
}

}  // namespace

Sheet PhasesSheet(const Profile& profile, const Measure& measure) {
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

  const bool needs_column = measure.states.empty();
  if (needs_column) sheet.columns.insert(sheet.columns.end() - 2, measure.ColumnOf("total"));
  if (measure.is_level) {
    sheet.notes.emplace_back(
        "A phase shows its part of the level that stands in the selection; --phase gives the level "
        "in that phase.");
  }
  const std::vector<PhaseSamples> samples = SamplesByPhase(profile, measure);
  const std::vector<Nanoseconds> offsets = OffsetsInRun(profile);
  for (const auto& [index, totals] : TotalsByPhase(profile)) {
    const Phase& phase = profile.phases[index];
    Row& row = sheet.rows.emplace_back(PhaseCells(profile, phase));
    row.insert(row.end(), {Seconds(offsets[phase.process] + phase.start_ns), Seconds(phase.wall_ns),
                           Seconds(totals.cpu_ns()), samples[index].count,
                           has_file(phase) ? Value(phase.snapshot) : Value()});
    if (needs_column) row.push_back(measure.Cell(samples[index].whole));
    const Row top = TopFunctionCells(profile, samples[index]);
    row.insert(row.end(), top.begin(), top.end());
  }
  sheet.summary = {{"phases", Kind::kCount, std::ssize(sheet.rows)},
                   {"wall_s", Kind::kSeconds, Seconds(WallTime(profile))},
                   {"cpu_s", Kind::kSeconds, Seconds(SumOfTotals(profile.thread_totals).cpu_ns())}};
  return sheet;
}

}  // namespace sampler
