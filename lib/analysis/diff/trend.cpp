#include "analysis/diff/trend.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>

#include "analysis/diff/side.h"
#include "analysis/diff/steps.h"
#include "analysis/diff/wording.h"
#include "analysis/render/names.h"
#include "analysis/render/text.h"

namespace sampler::diffing {
namespace {

struct Trend {
  RowKey key;
  PerRun mean_cost;  // For each revision.
  std::vector<Step> steps;

  const Step* StepAt(std::size_t revision) const {
    const auto step = std::ranges::find(steps, revision, &Step::revision);
    return step == steps.end() ? nullptr : &*step;
  }
};

History HistoryOf(const std::vector<Side>& sides, const RowKey& key) {
  History history;
  bool has_rest = true;
  for (const Side& side : sides) {
    Series series = key.kind == RowKind::kRun ? side.WholeRun() : side.CostOf(key);
    for (std::size_t run = 0; run < series.cost.size(); ++run) {
      series.basis.push_back(std::max(side.total_cost()[run] - series.cost[run], 0.0));
    }
    series.basis_sample_cost = side.runs().sample_cost();
    constexpr double kSmallestRest = 0.05;
    has_rest = has_rest && Sum(series.basis) > kSmallestRest * Sum(side.total_cost());
    history.push_back(std::move(series));
  }
  if (!has_rest) {
    for (Series& series : history) series = {series.cost, series.sample_cost};
  }
  return history;
}

// The whole run, then sections and calls, then the top functions; each kind by its highest time.
std::vector<RowKey> ChooseRows(const std::vector<Side>& sides, std::size_t functions) {
  std::set<RowKey> keys;
  for (const Side& side : sides) side.AddKeysTo(keys);
  std::vector<std::pair<double, RowKey>> ranked;
  for (const RowKey& key : keys) {
    double peak_cost = 0;
    for (const Side& side : sides) peak_cost = std::max(peak_cost, Mean(side.CostOf(key).cost));
    ranked.emplace_back(peak_cost, key);
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& row) { return row.first; });

  std::vector<RowKey> rows = {{RowKind::kRun, std::string(kWholeRunName)}};
  for (const RowKind kind : {RowKind::kSection, RowKind::kCall, RowKind::kFunction}) {
    std::size_t room = kind == RowKind::kSection ? ranked.size() : functions;
    for (const auto& [peak_cost, key] : ranked) {
      if (key.kind != kind || room == 0) continue;
      rows.push_back(key);
      --room;
    }
  }
  return rows;
}

std::vector<Trend> FindTrends(const std::vector<Side>& sides, const DiffOptions& options,
                              std::size_t functions) {
  const std::vector<RowKey> keys = ChooseRows(sides, functions);
  const double alpha = kFamilyAlpha / static_cast<double>(keys.size() * (sides.size() - 1));
  std::vector<Trend> trends;
  for (const RowKey& key : keys) {
    const History history = HistoryOf(sides, key);
    Trend trend{.key = key, .steps = FindSteps(history, options.margin_percent, alpha)};
    std::erase_if(trend.steps, [&](const Step& step) {
      return key.kind != RowKind::kRun &&
             sides[step.revision].IsSampledUnlike(sides[step.revision - 1]);
    });
    for (const Series& revision : history) trend.mean_cost.push_back(Mean(revision.cost));
    trends.push_back(std::move(trend));
  }
  return trends;
}

std::string StepsText(const Trend& trend, const std::vector<std::string>& labels) {
  std::string text;
  for (const Step& step : trend.steps) {
    absl::StrAppend(&text, text.empty() ? "" : ", ", ChangeText(step.ratio), " at ",
                    labels[step.revision]);
  }
  return text;
}

// A column for each revision, as far as they fit; the latest are kept.
std::string TrendText(const std::vector<Trend>& trends, const std::vector<std::string>& labels,
                      const Measure& measure, const TextStyle& style) {
  constexpr std::size_t kLabelCells = 12;
  constexpr std::size_t kUsualColumnCells = 9;
  constexpr std::size_t kCellsOfOtherColumns = 50;
  const std::size_t room = style.width - std::min(style.width, kCellsOfOtherColumns);
  const std::size_t columns =
      std::min(labels.size(), std::max<std::size_t>(room / kUsualColumnCells, 2));
  const std::size_t first = labels.size() - columns;

  Sheet shown;
  shown.columns = {{"name"}, {"kind"}};
  for (const std::string& label : std::span(labels).last(columns)) {
    const std::string heading = Printable(label);
    shown.columns.push_back(
        {.kind = Kind::kNumber,
         .heading = (style.full_names ? heading : Elide(heading, kLabelCells)) + " "});
  }
  shown.columns.push_back({"changed"});
  std::int64_t unchanged = 0;
  for (const Trend& trend : trends) {
    if (!style.top && trend.steps.empty() && trend.key.kind != RowKind::kRun) {
      ++unchanged;
      continue;
    }
    Row row = {RowName({.name = trend.key.name, .kind = trend.key.kind}, style),
               std::string(RowKindName(trend.key.kind))};
    for (std::size_t revision = first; revision < labels.size(); ++revision) {
      row.emplace_back(measure.NumberText(trend.mean_cost[revision]) +
                       (trend.StepAt(revision) ? "*" : " "));
    }
    row.emplace_back(StepsText(trend, labels));
    shown.rows.push_back(std::move(row));
  }
  std::string text = RowsText(shown, style);
  if (unchanged > 0)
    absl::StrAppend(&text, "Not shown (--all): ", Plural(unchanged, "row"), " with no change.\n");
  if (first > 0) {
    absl::StrAppend(&text, Plural(static_cast<std::int64_t>(first), "earlier revision"),
                    " not shown: see --format csv.\n");
  }
  return text;
}

void AddTrendRows(const Trend& trend, const std::vector<Side>& sides,
                  const std::vector<std::string>& labels, Sheet& sheet) {
  for (std::size_t revision = 0; revision < sides.size(); ++revision) {
    const Step* step = trend.StepAt(revision);
    const bool has_size = step != nullptr && std::isfinite(step->ratio);
    const Verdict verdict =
        step != nullptr && step->ratio > 1 ? Verdict::kSlower : Verdict::kFaster;
    sheet.rows.push_back({trend.key.name, std::string(RowKindName(trend.key.kind)),
                          labels[revision], std::ssize(sides[revision].total_cost()),
                          trend.mean_cost[revision], step != nullptr,
                          has_size ? Value(ChangePercent(step->ratio)) : Value(),
                          step != nullptr ? Value(std::string(VerdictName(verdict))) : Value()});
  }
}

}  // namespace
}  // namespace sampler::diffing

namespace sampler {

Sheet TrendSheet(const std::vector<Revision>& revisions, const DiffOptions& options,
                 std::size_t functions) {
  std::vector<const Profile*> profiles;
  std::vector<std::string> labels;
  for (const Revision& revision : revisions) {
    profiles.push_back(&revision.profile);
    labels.push_back(revision.label);
  }
  const StableNames names(profiles);
  std::vector<diffing::Side> sides;
  sides.reserve(profiles.size());
  for (const Profile* profile : profiles) sides.emplace_back(*profile, names, options);
  const std::vector<diffing::Trend> trends = diffing::FindTrends(sides, options, functions);

  const Measure& measure = *options.measure;
  Sheet sheet;
  sheet.columns = {{"name", Kind::kFunction},
                   {"kind"},
                   {"revision"},
                   {"runs", Kind::kCount},
                   {measure.unit->key, measure.unit->kind},
                   {"changed"},
                   {"change_pct", Kind::kPercent},
                   {"verdict"}};
  std::int64_t changes = 0;
  for (const diffing::Trend& trend : trends) {
    diffing::AddTrendRows(trend, sides, labels, sheet);
    changes += std::ssize(trend.steps);
  }
  sheet.summary = {measure.NameField(),
                   {"revisions", Kind::kCount, std::ssize(revisions)},
                   {"changes", Kind::kCount, changes}};
  if (!trends.front().steps.empty()) {
    sheet.notes.emplace_back("A step in the whole run alone may be the machine's.");
  }
  if (std::ranges::adjacent_find(sides, &diffing::Side::IsSampledUnlike) != sides.end()) {
    sheet.notes.emplace_back(
        "Where the share of [unsampled] time jumps, only the whole run's change can be marked.");
  }
  const auto has_one_run = [](const diffing::Side& side) { return side.total_cost().size() == 1; };
  if (std::ranges::any_of(sides, has_one_run)) {
    sheet.notes.emplace_back(
        "With one run of a revision, only large or lasting changes are marked.");
  }
  sheet.text = [trends, labels, &measure](const Sheet& /*sheet*/, const TextStyle& style) {
    return diffing::TrendText(trends, labels, measure, style);
  };
  return sheet;
}

}  // namespace sampler
