#include "analysis/diff/wording.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/diff/estimate.h"
#include "analysis/render/names.h"
#include "analysis/render/text.h"

namespace sampler {
namespace {

std::string SignedPercent(double ratio) {
  constexpr double kWholeNumbersFrom = 100;
  const double percent = ChangePercent(ratio);
  const std::string text =
      absl::StrFormat("%+.*f%%", std::abs(percent) >= kWholeNumbersFrom ? 0 : 1, percent);
  return text == "-0.0%" ? "+0.0%" : text;
}

std::string ChangeSentence(const Change& change) {
  return absl::StrFormat("%s (%s): %s", ChangeText(change.ratio), IntervalText(change),
                         VerdictText(change));
}

std::string RunCountCaveat(const Diff& diff) {
  const double assumed = 100 * diffing::kAssumedRunNoise;
  if (std::max(diff.old_runs, diff.new_runs) == 1) {
    return absl::StrFormat(
        "With one run a side, run-to-run noise can't be known: the intervals assume %.0f%%, so "
        "only a very large change gets a verdict. %s.",
        assumed,
        diff.options.interleaved ? "Ask for more --runs"
                                 : "Give each side a folder of repeated runs");
  }
  if (std::min(diff.old_runs, diff.new_runs) == 1) {
    return "With one run on one side, its run-to-run noise can't be known and is taken to be the "
           "other side's.";
  }
  return absl::StrFormat(
      "So few runs say little about noise, which is taken to be at most %.0f%% "
      "unless they show more. Use 5 or more a side.",
      assumed);
}

std::string WholeRunSentence(const Diff& diff) {
  const Change& change = diff.whole.change;
  std::string text = absl::StrFormat(
      "Whole run: %s to %s, %s", diff.options.measure->NumberText(diff.whole.old_cost),
      diff.options.measure->NumberText(diff.whole.new_cost), ChangeSentence(change));
  const bool is_decided = change.verdict == Verdict::kSlower || change.verdict == Verdict::kFaster;
  if (is_decided && ChangeText(diff.attributable_ratio) != ChangeText(change.ratio)) {
    absl::StrAppend(&text, ", by ", ChangeText(diff.attributable_ratio),
                    " beyond the common factor");
  }
  return text;
}

std::string CommonFactorSentence(const Diff& diff) {
  if (diff.common) {
    return "Common to all rows, and taken out of each: " + ChangeSentence(*diff.common);
  }
  return !diff.options.MayBeMachine()
             ? "No common factor is taken out: each row's change is as measured."
             : "Too little time is in other functions to tell a row's change from the machine's.";
}

bool WaitsLonger(const Diff& diff) {
  const double margin = 1 + diff.options.margin_percent / 100;
  return diff.elapsed.low > margin * std::max(diff.whole.change.ratio, 1.0);
}

}  // namespace

ShownRows ChooseShownRows(const Diff& diff, const TextStyle& style) {
  constexpr std::size_t kMostChangedRows = 15;
  ShownRows shown;
  std::map<Verdict, std::int64_t> hidden;
  const DiffRow* most_in_doubt = nullptr;
  for (const DiffRow& row : diff.rows) {
    const Verdict verdict = row.change.verdict;
    const bool is_wanted = style.top || verdict == Verdict::kSlower || verdict == Verdict::kFaster;
    if (is_wanted && shown.rows.size() < style.top.value_or(kMostChangedRows)) {
      shown.rows.push_back(&row);
      continue;
    }
    ++hidden[verdict];
    if (verdict == Verdict::kInconclusive && most_in_doubt == nullptr) most_in_doubt = &row;
  }
  if (hidden.empty()) return shown;

  const auto add_count = [](std::string* out, const auto& entry) {
    absl::StrAppend(out, FormatCount(entry.second), " ", std::string(VerdictName(entry.first)));
  };
  shown.rest =
      absl::StrCat(shown.rows.empty() && !style.top ? "No row is known to have changed. " : "",
                   "Not shown (--all): ", absl::StrJoin(hidden, ", ", add_count), ".");
  if (most_in_doubt != nullptr) {
    absl::StrAppend(&shown.rest, " Of those in doubt, ", RowName(*most_in_doubt, style),
                    " has most at stake: ", ChangeText(most_in_doubt->change.ratio), ", ",
                    VerdictText(most_in_doubt->change), ".");
  }
  return shown;
}

std::string ChangeText(double ratio) {
  if (std::isinf(ratio)) return "new";
  return ratio == 0 ? "gone" : SignedPercent(ratio);
}

std::string IntervalText(const Change& change) {
  if (std::isinf(change.high)) return change.low > 1 ? "surely more" : "unknown";
  return absl::StrCat(SignedPercent(change.low), " to ", SignedPercent(change.high));
}

std::string VerdictText(const Change& change) {
  constexpr std::int64_t kOutOfReach = 1000;
  std::string text(VerdictName(change.verdict));
  if (!change.runs_needed) return text;
  return *change.runs_needed > kOutOfReach
             ? absl::StrCat(text, " (>", kOutOfReach, " runs)")
             : absl::StrCat(text, " (~", *change.runs_needed, " runs)");
}

std::string RowName(const DiffRow& row, const TextStyle& style) {
  if (row.kind == RowKind::kLine) {
    return absl::StrCat(Printable(row.name), " in ", style.FunctionName(row.function));
  }
  const bool is_code = row.kind == RowKind::kFunction || row.kind == RowKind::kCall;
  return is_code ? style.FunctionName(row.name) : Printable(row.name);
}

std::vector<std::string> DiffHeadlines(const Diff& diff) {
  const DiffOptions& options = diff.options;
  return {absl::StrFormat("%s and %s%s; %s %s. The intervals hold together at 95%%.",
                          Plural(diff.old_runs, "old run"), Plural(diff.new_runs, "new run"),
                          options.interleaved ? ", interleaved" : "",
                          options.inclusive ? "total" : "self", options.measure->title),
          WholeRunSentence(diff), CommonFactorSentence(diff)};
}

std::vector<std::string> DiffCaveats(const Diff& diff) {
  constexpr std::int64_t kFewRuns = 3;
  std::vector<std::string> caveats;
  if (std::min(diff.old_runs, diff.new_runs) <= kFewRuns) {
    caveats.push_back(RunCountCaveat(diff));
  }
  if (diff.is_sampled_unevenly) {
    caveats.emplace_back(
        "One side has far more [unsampled] time, which may belong to any row, so no row has a "
        "verdict. Record longer runs, or with SAMPLER_HZ=997.");
  }
  if (!diff.options.IsOfTime()) {
    caveats.push_back(absl::StrCat("Here \"slower\" means more ", diff.options.measure->title,
                                   ", and \"faster\" less."));
  }
  if (diff.options.MayBeMachine()) {
    caveats.emplace_back(
        "diff can't tell a slower machine from a program that is slower everywhere, and fails no "
        "gate on that; sampler compare, which interleaves the runs, can.");
  }
  if (const Measure& measure = *diff.options.measure; measure.with_waiting && WaitsLonger(diff)) {
    caveats.push_back(absl::StrCat("Elapsed time grew more than ", measure.title, ", by ",
                                   ChangeText(diff.elapsed.ratio), ": --clock ",
                                   measure.with_waiting->name, " compares waiting too."));
  }
  if (diff.options.by == RowKind::kLine) {
    caveats.emplace_back("A line's change is that of its share of its function.");
  }
  return caveats;
}

std::string GateText(const Diff& diff, double percent) {
  constexpr std::size_t kMostNamed = 3;
  const std::vector<const DiffRow*> failures = Regressions(diff, percent);
  const char* worse = diff.options.IsOfTime() ? "slower" : "larger";
  if (failures.empty()) {
    return absl::StrFormat("Passed: nothing is shown to be %s by more than %g%%.", worse, percent);
  }
  std::vector<std::string> names;
  for (const DiffRow* row : failures) {
    if (names.size() == kMostNamed) {
      names.push_back(absl::StrCat(failures.size() - kMostNamed, " more"));
      break;
    }
    const double ratio = row == &diff.whole ? diff.attributable_ratio : row->change.ratio;
    names.push_back(absl::StrCat(RowName(*row, {}), " (", ChangeText(ratio), ")"));
  }
  return absl::StrFormat("Failed: %s by more than %g%%: %s.", worse, percent,
                         absl::StrJoin(names, ", "));
}

}  // namespace sampler
