#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <map>

#include "analysis/render/names.h"
#include "analysis/render/text.h"
#include "analysis/views/run/phase_rows.h"
#include "analysis/views/run/run_summary.h"
#include "analysis/views/run/thread_totals.h"
#include "analysis/views/run/views.h"

namespace sampler {
namespace {

struct Figure {
  Field field;
  std::string label;    // In the list for the whole run.
  std::string heading;  // In the sheet of phases; empty if it has no room there.
};

std::vector<Figure> FiguresOf(const ThreadTotals& totals, Nanoseconds wall_ns,
                              std::int64_t peak_memory_bytes,
                              const std::vector<Counter>& counters) {
  const std::int64_t switches = totals.voluntary_switches + totals.involuntary_switches;
  const std::int64_t faults = totals.minor_faults + totals.major_faults;
  std::vector<Figure> figures = {
      {{"wall_s", Kind::kSeconds, Seconds(wall_ns)}, "wall time", "wall"},
      {{"cpu_s", Kind::kSeconds, Seconds(totals.cpu_ns())}, "task clock (CPU time)", "cpu"},
      {{"user_s", Kind::kSeconds, Seconds(totals.user_ns)}, "  user"},
      {{"system_s", Kind::kSeconds, Seconds(totals.system_ns)}, "  system"},
      {{"cpus_used", Kind::kNumber, Percent(totals.cpu_ns(), wall_ns) / 100}, "CPUs used", "CPUs"},
      {{"ready_s", Kind::kSeconds, Seconds(totals.ready_ns)}, "waiting for a core"},
      {{"context_switches", Kind::kCount, switches}, "context switches", "switches"},
      {{"voluntary_switches", Kind::kCount, totals.voluntary_switches}, "  voluntary"},
      {{"involuntary_switches", Kind::kCount, totals.involuntary_switches}, "  involuntary"},
      {{"migrations", Kind::kCount, totals.migrations}, "migrations", "migrations"},
      {{"page_faults", Kind::kCount, faults}, "page faults", "faults"},
      {{"minor_faults", Kind::kCount, totals.minor_faults}, "  minor"},
      {{"major_faults", Kind::kCount, totals.major_faults}, "  major"},
      {{"peak_memory_bytes", Kind::kBytes, peak_memory_bytes}, "peak memory", "peak memory"}};
  for (const Counter& counter : counters) {
    figures.push_back({{counter.name, Kind::kCount, CounterValue(counter, totals)},
                       counter.name,
                       counter.supported ? counter.name : ""});
  }
  return figures;
}

std::string FigureList(const std::vector<Figure>& figures) {
  constexpr int kValueCells = 15;
  std::string text;
  for (const Figure& figure : figures) {
    const std::string value = FormatValue(figure.field.value, figure.field.kind);
    absl::StrAppendFormat(&text, "%*s  %s\n", kValueCells, value.empty() ? "not supported" : value,
                          Printable(figure.label));
  }
  return text;
}

// One sentence for each reason, since a machine that lacks one event usually lacks them all.
std::vector<std::string> CounterNotes(const std::vector<Counter>& counters) {
  std::map<std::string, std::string> names_by_reason;
  for (const Counter& counter : counters) {
    std::string reason = counter.reason;
    if (!counter.supported && reason.find("not supported") == std::string::npos) {
      reason = reason.empty() ? "not supported" : absl::StrCat("not supported (", reason, ")");
    }
    if (reason.empty()) continue;
    std::string& names = names_by_reason[reason];
    absl::StrAppend(&names, names.empty() ? "" : ", ", counter.name);
  }
  std::vector<std::string> notes;
  notes.reserve(names_by_reason.size());
  for (const auto& [reason, names] : names_by_reason)
    notes.push_back(absl::StrCat(names, ": ", reason));
  return notes;
}

}  // namespace

Sheet StatSheet(const Profile& profile) {
  const std::vector<Counter> counters = CountersOf(profile);
  Sheet sheet{.columns = PhaseColumns(profile),
              .notes = CounterNotes(counters),
              .text_rows = kPhaseRowsInText};
  std::int64_t peak_memory_bytes = 0;
  for (const auto& [index, totals] : TotalsByPhase(profile)) {
    const Phase& phase = profile.phases[index];
    peak_memory_bytes = std::max(peak_memory_bytes, phase.peak_memory_bytes);
    Row& row = sheet.rows.emplace_back(PhaseCells(profile, phase));
    for (const Figure& figure :
         FiguresOf(totals, phase.wall_ns, phase.peak_memory_bytes, counters)) {
      row.push_back(figure.field.value);
    }
  }

  const std::vector<Figure> run =
      FiguresOf(SumOfTotals(profile.thread_totals), WallTime(profile), peak_memory_bytes, counters);
  for (const auto& [field, label, heading] : run) {
    sheet.summary.push_back(field);
    sheet.columns.push_back(
        {.key = field.key, .kind = field.kind, .in_text = !heading.empty(), .heading = heading});
  }
  sheet.text = [run](const Sheet& phases, const TextStyle& style) {
    return FigureList(run) + (phases.rows.size() > 1 ? "\n" + RowsText(phases, style) : "");
  };
  return sheet;
}

}  // namespace sampler
