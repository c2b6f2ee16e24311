#include "compare/diff_flags.h"

#include <absl/strings/numbers.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/diff/diff.h"
#include "analysis/diff/diff_table.h"
#include "analysis/diff/wording.h"
#include "analysis/html/diff_page.h"
#include "analysis/render/text.h"
#include "base/values.h"
#include "cli/command.h"

namespace sampler {
namespace {

// Everything that a format may show.
struct DiffOutcome {
  const Diff& diff;
  const Input& old_side;
  const Input& new_side;
  std::optional<double> fail_above_percent;
  const std::vector<std::string>& notes;
  TextStyle style;
};

// The formats beyond a sheet's own text, JSON and CSV.
struct DiffFormat {
  const char* name;
  absl::StatusOr<std::string> (*render)(const DiffOutcome&);
};

constexpr auto kDiffFormats = std::to_array<DiffFormat>({
    {"markdown",
     [](const DiffOutcome& outcome) -> absl::StatusOr<std::string> {
       return DiffMarkdown(outcome.diff, outcome.fail_above_percent, outcome.notes, outcome.style);
     }},
    {"html",
     [](const DiffOutcome& outcome) {
       return DiffPage(outcome.diff, outcome.old_side.profile, outcome.new_side.profile,
                       outcome.fail_above_percent, outcome.notes);
     }},
});

struct DiffGrouping {
  RowKind kind;
  CodeDetail detail;
};

constexpr auto kDiffGroupings = std::to_array<DiffGrouping>({
    {RowKind::kFunction, CodeDetail::kNames},
    {RowKind::kLine, CodeDetail::kSource},
    {RowKind::kFile, CodeDetail::kLines},
    {RowKind::kModule, CodeDetail::kNames},
});

std::string NameOfGrouping(const DiffGrouping& grouping) {
  return std::string(RowKindName(grouping.kind));
}

absl::StatusOr<std::optional<double>> ParseGatePercent(const std::optional<std::string>& text) {
  if (!text) return std::nullopt;
  std::string_view number = base::Trim(*text);
  if (number.ends_with('%')) number.remove_suffix(1);
  double percent = 0;
  if (!absl::SimpleAtod(std::string(number), &percent) || !std::isfinite(percent) || percent < 0) {
    return Error("--fail-above takes a percentage from 0, such as 5, not \"", *text, "\"");
  }
  return percent;
}

bool WasCutShort(const Process& process) { return process.ended_by == format::kEndedByCheckpoint; }

}  // namespace

absl::StatusOr<Input> LoadRuns(const InputFlags& flags, const std::vector<std::string>& paths,
                               CodeNeeds needs, const std::string& title,
                               std::vector<std::string>& notes) {
  absl::StatusOr<Input> input = flags.Load(paths, needs);
  if (!input.ok()) return Error(title, ": ", input.status().message());
  // What is left out on one side would pass for a change.
  constexpr double kMostBlindPercent = 50;
  const Blindness blindness = input->measure->blindness(input->profile);
  if (blindness.percent > kMostBlindPercent) return Error(title, ": ", blindness.note);
  if (const Measure& measure = *input->measure; WeighAll(input->profile, measure) == 0) {
    return Error(title, ": there is no ", measure.name, " ", measure.unit->noun, " to compare");
  }
  for (const std::string& note : input->notes) notes.push_back(absl::StrCat(title, ": ", note));
  if (const auto count = std::ranges::count_if(input->profile.processes, WasCutShort); count > 0) {
    notes.push_back(absl::StrCat(title, ": ", Plural(count, "incomplete profile"),
                                 " (killed, or still running) will make it look faster."));
  }
  return input;
}

void DiffFlags::Declare(Flags& flags) {
  std::vector<std::string> groupings;
  std::ranges::transform(kDiffGroupings, std::back_inserter(groupings), NameOfGrouping);
  std::vector<std::string> formats;
  std::ranges::transform(kDiffFormats, std::back_inserter(formats), &DiffFormat::name);

  flags.Value("--fail-above", "PERCENT", fail_above_,
              "Exit 1 if the run, or a row of 2% or more, is slower by over this much");
  flags.Switch("--total", total_, "Compare total time, callees included, instead of self time");
  flags.Choice("--by", groupings, by_, "line compares shares within a function (default function)");
  input_.DeclareWithoutFiles(flags);
  output_.Declare(flags, formats);
}

absl::Status DiffFlags::Check() const {
  SAMPLER_RETURN_IF_ERROR(input_.Check());
  SAMPLER_RETURN_IF_ERROR(output_.Check());
  return ParseGatePercent(fail_above_).status();
}

absl::StatusOr<int> DiffFlags::Run(const std::string& old_path, const std::string& new_path,
                                   bool interleaved) const {
  SAMPLER_ASSIGN_OR_RETURN(const std::optional<double> gate, ParseGatePercent(fail_above_));
  const DiffGrouping& grouping = *std::ranges::find(kDiffGroupings, by_, NameOfGrouping);
  const CodeNeeds needs{.detail = grouping.detail};
  std::vector<std::string> notes;
  SAMPLER_ASSIGN_OR_RETURN(const Input old_side, LoadRuns(input_, {old_path}, needs, "old", notes));
  SAMPLER_ASSIGN_OR_RETURN(const Input new_side, LoadRuns(input_, {new_path}, needs, "new", notes));

  DiffOptions options{
      .measure = old_side.measure,
      .by = grouping.kind,
      .inclusive = total_,
      .interleaved = interleaved,
      .exact_totals = !old_side.has_estimated_events && !new_side.has_estimated_events};
  if (gate && *gate > 0) options.margin_percent = *gate;
  const Diff diff = DiffProfiles(old_side.profile, new_side.profile, options);
  Sheet sheet = DiffSheet(diff, gate);
  sheet.notes.insert(sheet.notes.begin(), notes.begin(), notes.end());

  const auto* format = std::ranges::find(kDiffFormats, output_.format(), &DiffFormat::name);
  const DiffOutcome outcome{diff, old_side, new_side, gate, sheet.notes, output_.style()};
  if (format == kDiffFormats.end()) {
    SAMPLER_RETURN_IF_ERROR(interleaved ? output_.WriteCostly(sheet) : output_.Write(sheet));
  } else {
    SAMPLER_ASSIGN_OR_RETURN(const std::string bytes, format->render(outcome));
    SAMPLER_RETURN_IF_ERROR(output_.WriteBytes(bytes));
  }
  if (!gate || Regressions(diff, *gate).empty()) return 0;
  // The output may have gone to a file or a program, and a CI log should say why the step failed.
  if (!output_.style().terminal) PrintMessage(GateText(diff, *gate));
  return 1;
}

}  // namespace sampler
