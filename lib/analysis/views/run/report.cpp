#include <absl/strings/str_join.h>

#include <algorithm>
#include <cmath>

#include "analysis/measure/critical_time.h"
#include "analysis/profile/heap_blocks.h"
#include "analysis/render/names.h"
#include "analysis/render/text.h"
#include "analysis/views/run/function_rows.h"
#include "analysis/views/run/heap_findings.h"
#include "analysis/views/run/report_parts.h"
#include "analysis/views/run/run_summary.h"
#include "analysis/views/run/views.h"

namespace sampler {
namespace {

// With the heading, the waits and the threads, these fill a screen of 40 lines.
constexpr std::size_t kRowsBySelf = 10;
constexpr std::size_t kRowsByTotal = 5;
constexpr std::size_t kRowsOfPath = 5;  // They take the place of the callers.
constexpr std::size_t kRowsBySelfBesideHeap = 5;
constexpr std::size_t kRowsByTotalBesideHeap = 2;

constexpr std::size_t kModuleCells = 20;
constexpr double kSystemPctWorthCause = 10;

Value CallsValue(const FunctionRow& row) { return row.calls ? Value(*row.calls) : Value(); }

bool HasCalls(const std::vector<FunctionRow>& rows) {
  return std::ranges::any_of(rows, [](const FunctionRow& row) { return row.calls.has_value(); });
}

Value PercentValue(const SystemShare& share) {
  return share.percent ? Value(*share.percent) : Value();
}

Value CauseValue(const SystemShare& share) {
  return share.cause.empty() ? Value() : Value(std::string(share.cause));
}

// `by_self` says which of the two times leads the sheet, and so gets the bar.
std::string FunctionsText(const std::vector<FunctionRow>& rows, bool by_self,
                          std::size_t usual_rows, const Measure& measure, Weight whole,
                          const TextStyle& style) {
  const auto system_of = [&](const FunctionRow& row) {
    SystemShare share = by_self ? row.system.self : row.system.total;
    if (share.percent < kSystemPctWorthCause) share.cause = "";
    // Beside wall time or memory, a share of CPU time would be misread.
    return measure.CountsWaiting() || measure.states.empty() ? SystemShare() : share;
  };
  bool has_shares = false;
  bool has_causes = false;
  for (const FunctionRow& row :
       std::span(rows).first(std::min(rows.size(), style.top.value_or(usual_rows)))) {
    has_shares |= system_of(row).percent.has_value();
    has_causes |= !system_of(row).cause.empty();
  }
  const bool has_errors =
      std::ranges::any_of(rows, [](const FunctionRow& row) { return row.self_error > 0; });
  Sheet sheet{
      .columns = {measure.ColumnOf(by_self ? "self" : "total"),
                  {.key = "%", .kind = Kind::kPercent, .bar = true},
                  {.key = "±", .kind = measure.unit->kind, .in_text = by_self && has_errors},
                  measure.ColumnOf(by_self ? "total" : "self"),
                  {"%", Kind::kPercent},
                  {.key = "system", .kind = Kind::kPercent, .in_text = has_shares},
                  {.key = "cause", .kind = Kind::kText, .in_text = has_causes},
                  {.key = "calls", .kind = Kind::kCount, .in_text = HasCalls(rows)},
                  {.key = "module", .kind = Kind::kText, .spare = true},
                  {by_self ? "function" : "caller", Kind::kFunction}},
      .text_rows = usual_rows};
  for (const FunctionRow& row : rows) {
    const Weight first = by_self ? row.self : row.total;
    const Weight second = by_self ? row.total : row.self;
    const std::string module =
        Elide(Printable(row.module), style.full_names ? style.width : kModuleCells);
    sheet.rows.push_back({measure.Cell(first), Percent(first, whole), measure.Cell(row.self_error),
                          measure.Cell(second), Percent(second, whole),
                          PercentValue(system_of(row)), CauseValue(system_of(row)), CallsValue(row),
                          module, std::string(row.name)});
  }
  return rows.empty() ? "" : RowsText(sheet, style);
}

std::vector<FunctionRow> WithSelfTime(std::vector<FunctionRow> rows) {
  std::erase_if(rows, [](const FunctionRow& row) { return row.self == 0 && !row.calls; });
  return rows;
}

std::vector<FunctionRow> TopCallers(std::vector<FunctionRow> rows, std::size_t count) {
  std::erase_if(rows, [](const FunctionRow& row) { return !row.is_notable_caller; });
  std::ranges::stable_sort(rows, std::greater(), &FunctionRow::total);
  rows.resize(std::min(rows.size(), count));
  return rows;
}

std::string ReportText(const Profile& profile, const Measure& measure, const RunSummary& run,
                       const std::vector<FunctionRow>& rows,
                       const std::optional<HeapFindings>& heap, const TextStyle& style) {
  const std::size_t by_self = heap ? kRowsBySelfBesideHeap : kRowsBySelf;
  const std::size_t by_total = heap ? kRowsByTotalBesideHeap : kRowsByTotal;
  std::vector<std::string> blocks = {HeadingText(profile, run, measure, style)};
  const bool is_of_path = &measure == &kCriticalTime;
  blocks.push_back(PathText(profile, measure, is_of_path ? kRowsBySelf : kRowsOfPath, style));
  const bool has_rows = !run.is_too_short_to_sample || HasCalls(rows);
  if (has_rows && !is_of_path) {
    blocks.push_back(
        FunctionsText(WithSelfTime(rows), /*by_self=*/true, by_self, measure, run.whole, style));
  }
  if (has_rows && (is_of_path || style.top || !HasCriticalPath(profile))) {
    blocks.push_back(FunctionsText(TopCallers(rows, style.top.value_or(by_total)),
                                   /*by_self=*/false, by_total, measure, run.whole, style));
  }
  if (heap) blocks.push_back(HeapText(*heap, style));
  if (measure.unit == &kTime) {
    blocks.push_back(WaitsText(profile, style));
    blocks.push_back(PoolsText(profile, style));
  }
  std::erase(blocks, "");
  return absl::StrJoin(blocks, "\n");
}

void AddErrors(const Profile& profile, const Measure& measure, const std::vector<FunctionRow>& rows,
               Sheet& sheet) {
  const Weight error = std::llround(measure.error(profile).OfWhole());
  sheet.summary.push_back(measure.FieldOf("error", measure.Cell(error)));
  sheet.columns.push_back(measure.ColumnOf("self_error"));
  for (std::size_t index = 0; index < rows.size(); ++index) {
    sheet.rows[index].push_back(measure.Cell(rows[index].self_error));
  }
}

}  // namespace

Sheet ReportSheet(const Profile& profile, const Measure& measure) {
  const RunSummary run = Summarize(profile, measure);
  Sheet sheet{.summary = {{"program", Kind::kText, FirstProcess(profile).program},
                          measure.NameField(),
                          {"wall_s", Kind::kSeconds, Seconds(run.wall_ns)},
                          {"cpu_s", Kind::kSeconds, Seconds(run.cpu_ns)},
                          measure.FieldOf("total", measure.Cell(run.whole)),
                          {"processes", Kind::kCount, ProcessCount(profile)},
                          {"threads", Kind::kCount, run.threads},
                          {"samples", Kind::kCount, run.samples},
                          {"rate_hz", Kind::kNumber, run.rate_hz},
                          {"lost_samples", Kind::kCount, run.lost_samples},
                          {"complete_stacks_pct", Kind::kPercent, run.complete_stacks_pct},
                          {"unnamed_pct", Kind::kPercent, run.unnamed_pct},
                          {"unsampled_pct", Kind::kPercent, run.unsampled_pct},
                          {"sampler_cpu_s", Kind::kSeconds, Seconds(run.sampler_cpu_ns)},
                          {"incomplete", Kind::kText, IsIncomplete(profile)},
                          {"user_s", Kind::kSeconds, Seconds(run.cpu_ns - run.system_ns)},
                          {"system_s", Kind::kSeconds, Seconds(run.system_ns)}},
              .columns = {{"name", Kind::kFunction},
                          measure.ColumnOf("self"),
                          measure.ColumnOf("total"),
                          {"self_pct", Kind::kPercent},
                          {"total_pct", Kind::kPercent},
                          {"module", Kind::kText},
                          {"calls", Kind::kCount},
                          {.key = "self_system_pct", .kind = Kind::kPercent, .in_text = false},
                          {.key = "total_system_pct", .kind = Kind::kPercent, .in_text = false},
                          {.key = "self_system_cause", .kind = Kind::kText, .in_text = false},
                          {.key = "total_system_cause", .kind = Kind::kText, .in_text = false}}};
  std::vector<FunctionRow> rows = FunctionRows(profile, measure);
  for (const FunctionRow& row : rows) {
    sheet.rows.push_back({std::string(row.name), measure.Cell(row.self), measure.Cell(row.total),
                          Percent(row.self, run.whole), Percent(row.total, run.whole),
                          std::string(row.module), CallsValue(row), PercentValue(row.system.self),
                          PercentValue(row.system.total), CauseValue(row.system.self),
                          CauseValue(row.system.total)});
  }
  if (std::string note = SpinningNote(profile); !note.empty())
    sheet.notes.push_back(std::move(note));
  AddPathFigures(profile, rows, sheet);
  if (measure.error != nullptr) AddErrors(profile, measure, rows, sheet);
  const auto heap = HasHeap(profile) ? std::optional(FindInHeap(profile)) : std::nullopt;
  if (heap) std::ranges::move(HeapFields(*heap), std::back_inserter(sheet.summary));
  if (!profile.deadlocks.empty()) {
    sheet.notes.emplace_back("Threads are in a deadlock: `sampler locks` shows their stacks.");
  }
  sheet.text = [&profile, &measure, run, heap, rows = std::move(rows)](const Sheet&,
                                                                       const TextStyle& style) {
    return ReportText(profile, measure, run, rows, heap, style);
  };
  return sheet;
}

Sheet WithReportHeading(const Profile& profile, const Measure& measure, Sheet rows) {
  const Sheet report = ReportSheet(profile, measure);
  rows.summary = report.summary;
  rows.notes = report.notes;
  rows.text = [&profile, &measure](const Sheet& sheet, const TextStyle& style) {
    return HeadingText(profile, Summarize(profile, measure), measure, style) + "\n" +
           RowsText(sheet, style);
  };
  return rows;
}

}  // namespace sampler
