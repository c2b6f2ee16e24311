// The report's lead, if the critical path was followed.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "analysis/measure/critical_time.h"
#include "analysis/measure/thread_time.h"
#include "analysis/render/names.h"
#include "analysis/render/text.h"
#include "analysis/views/run/path_stages.h"
#include "analysis/views/run/report_parts.h"

namespace sampler {
namespace {

constexpr std::array<const char*, kPathCauses> kCauseWords = {"running",
                                                              "waiting for a core",
                                                              "waiting for the outside",
                                                              "waiting for timeouts",
                                                              "behind an unknown waker",
                                                              "starting and ending processes"};
constexpr std::array<const char*, kPathCauses> kCauseKeys = {"running", "core",          "outside",
                                                             "timeout", "unknown_waker", "process"};

constexpr double kLeastShownPct = 0.5;
constexpr double kCpuPctWorthContrast = 10;

std::array<Nanoseconds, kPathCauses> TimeByCause(const Profile& profile) {
  std::array<Nanoseconds, kPathCauses> times{};
  for (const PathPiece& piece : profile.critical_path) {
    times[static_cast<std::size_t>(CauseOf(piece))] += piece.duration_ns;
  }
  return times;
}

std::string CausesText(const Profile& profile, Nanoseconds whole_ns, const TextStyle& style) {
  std::vector<std::string> parts = {"Critical path: " + FormatDuration(whole_ns)};
  const std::array times = TimeByCause(profile);
  for (std::size_t cause = 0; cause < kPathCauses; ++cause) {
    const double percent = Percent(times[cause], whole_ns);
    if (percent < kLeastShownPct) continue;
    parts.push_back(absl::StrCat(FormatPercent(percent), " ", kCauseWords[cause]));
  }
  return JoinWrapped(parts, ", ", style.width) + "\n";
}

std::vector<SelfAndTotal> ByFunction(const Profile& profile, const std::vector<Weight>& by_stack) {
  return SumByGroup(profile, by_stack, FunctionOfEachLocation(profile), profile.functions.size());
}

std::string SharesText(const Profile& profile, Nanoseconds whole_ns, std::size_t rows,
                       const TextStyle& style) {
  const auto on_path = ByFunction(profile, SelfByStack(profile, kCriticalTime));
  const auto on_cpu = ByFunction(profile, SelfByStack(profile, kCpuTime));
  const Weight cpu_ns = WeighAll(profile, kCpuTime);
  const auto path_pct = [&](Index function) { return Percent(on_path[function].self, whole_ns); };
  const auto cpu_pct = [&](Index function) { return Percent(on_cpu[function].self, cpu_ns); };

  // What takes much CPU time and holds nothing up is as much a finding as what does.
  std::vector<Index> functions;
  for (Index function = 0; function < std::ssize(profile.functions); ++function) {
    const bool matters =
        path_pct(function) >= kLeastShownPct || (style.top && path_pct(function) > 0);
    if (matters || cpu_pct(function) >= kCpuPctWorthContrast) functions.push_back(function);
  }
  std::ranges::stable_sort(functions, std::greater(), [&](Index function) {
    return std::max(path_pct(function), cpu_pct(function));
  });
  functions.resize(std::min(functions.size(), style.top.value_or(rows)));
  std::ranges::stable_sort(functions, std::greater(), path_pct);

  Sheet sheet{.columns = {{"path_s", Kind::kSeconds},
                          {.key = "%", .kind = Kind::kPercent, .bar = true},
                          {"cpu", Kind::kPercent},
                          {"function", Kind::kFunction}}};
  for (const Index function : functions) {
    sheet.rows.push_back({Seconds(on_path[function].self), path_pct(function), cpu_pct(function),
                          profile.functions[function].name});
  }
  return functions.empty() ? "" : RowsText(sheet, style);
}

std::string StageText(const PathStage& stage) {
  return absl::StrCat(stage.name, " in ", ShortName(stage.function));
}

std::string StagesText(const Profile& profile, const TextStyle& style) {
  const std::optional<PathLimit> limit = FindPathLimit(profile);
  if (!limit) return "";
  std::string text = absl::StrCat("The limit is ", StageText(limit->stage), ", with ",
                                  FormatPercent(limit->stage.percent), " of the path.");
  std::vector<std::string> waiters;
  for (const PathStage& waiter : limit->waiters) {
    waiters.push_back(
        absl::StrCat(StageText(waiter), " (blocked ", FormatPercent(waiter.percent), ")"));
  }
  if (!waiters.empty())
    absl::StrAppend(&text, " Waiting for it: ", absl::StrJoin(waiters, ", "), ".");
  return Paragraph(text, style.width) + "\n";
}

}  // namespace

std::string PathText(const Profile& profile, const Measure& measure, std::size_t rows,
                     const TextStyle& style) {
  if (!HasCriticalPath(profile)) return "";
  const Nanoseconds whole_ns = WeighAll(profile, kCriticalTime);
  std::string text = CausesText(profile, whole_ns, style) + StagesText(profile, style);
  // Every view of that measure has these notes already.
  if (&measure != &kCriticalTime && !profile.path_notes.empty()) {
    text += style.Paint(Ink::kDim, Paragraph(GapInCriticalPath(profile).note, style.width)) + "\n";
  }
  return text + SharesText(profile, whole_ns, rows, style);
}

void AddPathFigures(const Profile& profile, const std::vector<FunctionRow>& rows, Sheet& sheet) {
  if (!HasCriticalPath(profile)) return;
  const Nanoseconds whole_ns = WeighAll(profile, kCriticalTime);
  sheet.summary.push_back({"path_s", Kind::kSeconds, Seconds(whole_ns)});
  sheet.summary.push_back({"path_gap_s", Kind::kSeconds, Seconds(profile.path_gap_ns)});
  const std::array times = TimeByCause(profile);
  for (std::size_t cause = 0; cause < kPathCauses; ++cause) {
    sheet.summary.push_back({absl::StrCat("path_", kCauseKeys[cause], "_pct"), Kind::kPercent,
                             Percent(times[cause], whole_ns)});
  }
  for (const Measure* measure : {&kCriticalTime, &kCpuTime}) {
    const std::string stem = measure == &kCpuTime ? "cpu" : "path";
    sheet.columns.push_back({stem + "_self_pct", Kind::kPercent});
    sheet.columns.push_back({stem + "_total_pct", Kind::kPercent});
    const std::vector<SelfAndTotal> weights = ByFunction(profile, SelfByStack(profile, *measure));
    const Weight whole = WeighAll(profile, *measure);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const Index function = rows[row].function;
      const SelfAndTotal weight = function == kNone ? SelfAndTotal() : weights[function];
      sheet.rows[row].emplace_back(Percent(weight.self, whole));
      sheet.rows[row].emplace_back(Percent(weight.total, whole));
    }
  }
}

}  // namespace sampler
