#include "analysis/diff/diff_table.h"

#include <absl/strings/str_cat.h>

#include <cmath>

#include "analysis/diff/wording.h"
#include "analysis/render/text.h"

namespace sampler {
namespace {

// JSON has no infinity.
Value PercentOrNull(double ratio) { return std::isinf(ratio) ? Value() : ChangePercent(ratio); }

template <typename Number>
Value NumberOrNull(const std::optional<Number>& number) {
  return number ? Value(*number) : Value();
}

void AddChangeFields(const std::string& prefix, const std::optional<Change>& change,
                     std::vector<Field>& summary) {
  const auto add = [&](const char* key, Kind kind, const Value& value) {
    summary.push_back({prefix + key, kind, change ? value : Value()});
  };
  const Change known = change.value_or(Change());
  add("change_pct", Kind::kPercent, PercentOrNull(known.ratio));
  add("low_pct", Kind::kPercent, PercentOrNull(known.low));
  add("high_pct", Kind::kPercent, PercentOrNull(known.high));
  add("verdict", Kind::kText, std::string(VerdictName(known.verdict)));
  add("runs_needed", Kind::kCount, NumberOrNull(known.runs_needed));
}

std::string DiffText(const Diff& diff, std::optional<double> fail_above_percent,
                     const TextStyle& style) {
  const Measure& measure = *diff.options.measure;
  Sheet shown;
  shown.columns = {{"name"},
                   {.key = "kind", .spare = true},
                   {.key = measure.ColumnOf("old").key, .kind = measure.unit->kind, .spare = true},
                   measure.ColumnOf("new"),
                   {"change", Kind::kNumber},
                   {"interval", Kind::kNumber},
                   {"verdict"}};
  shown.if_empty = "No function has lines on both sides: build with -g.";
  const ShownRows chosen = ChooseShownRows(diff, style);
  for (const DiffRow* row : chosen.rows) {
    shown.rows.push_back({RowName(*row, style), std::string(RowKindName(row->kind)), row->old_cost,
                          row->new_cost, ChangeText(row->change.ratio), IntervalText(row->change),
                          VerdictText(row->change)});
  }

  std::string text;
  for (const std::string& line : DiffHeadlines(diff)) text += Paragraph(line, style.width) + "\n";
  text += "\n";
  if (!chosen.rows.empty() || diff.rows.empty()) text += RowsText(shown, style);
  if (!chosen.rest.empty())
    text += style.Paint(Ink::kDim, Paragraph(chosen.rest, style.width)) + "\n";
  if (fail_above_percent) {
    const Ink ink = Regressions(diff, *fail_above_percent).empty() ? Ink::kGreen : Ink::kRed;
    const std::string outcome = Paragraph(GateText(diff, *fail_above_percent), style.width);
    absl::StrAppend(&text, "\n", style.Paint(ink, outcome), "\n");
  }
  return text;
}

}  // namespace

Sheet DiffSheet(const Diff& diff, std::optional<double> fail_above_percent) {
  const Measure& measure = *diff.options.measure;
  Sheet sheet;
  sheet.summary = {measure.NameField(),
                   {"old_runs", Kind::kCount, diff.old_runs},
                   {"new_runs", Kind::kCount, diff.new_runs},
                   {"interleaved", Kind::kText, diff.options.interleaved},
                   measure.FieldOf("old", diff.whole.old_cost),
                   measure.FieldOf("new", diff.whole.new_cost)};
  AddChangeFields("", diff.whole.change, sheet.summary);
  sheet.summary.push_back(
      {"own_change_pct", Kind::kPercent, PercentOrNull(diff.attributable_ratio)});
  AddChangeFields("common_", diff.common, sheet.summary);
  if (fail_above_percent) {
    sheet.summary.push_back({"fail_above_pct", Kind::kPercent, *fail_above_percent});
    sheet.summary.push_back(
        {"failed", Kind::kText, !Regressions(diff, *fail_above_percent).empty()});
  }
  sheet.notes = DiffCaveats(diff);

  sheet.columns = {{"name", Kind::kFunction},      {"kind"},
                   measure.ColumnOf("old"),        measure.ColumnOf("new"),
                   {"change_pct", Kind::kPercent}, {"low_pct", Kind::kPercent},
                   {"high_pct", Kind::kPercent},   {"verdict"},
                   {"runs_needed", Kind::kCount},  measure.ColumnOf("at_stake"),
                   {"old_count", Kind::kNumber},   {"new_count", Kind::kNumber}};
  const bool by_line = diff.options.by == RowKind::kLine;
  if (by_line) sheet.columns.push_back({"function", Kind::kFunction});
  for (const DiffRow& row : diff.rows) {
    const Change& change = row.change;
    sheet.rows.push_back({row.name, std::string(RowKindName(row.kind)), row.old_cost, row.new_cost,
                          PercentOrNull(change.ratio), PercentOrNull(change.low),
                          PercentOrNull(change.high), std::string(VerdictName(change.verdict)),
                          NumberOrNull(change.runs_needed), row.at_stake_cost,
                          NumberOrNull(row.old_count), NumberOrNull(row.new_count)});
    if (by_line) sheet.rows.back().emplace_back(row.function);
  }
  sheet.text = [&diff, fail_above_percent](const Sheet& /*sheet*/, const TextStyle& style) {
    return DiffText(diff, fail_above_percent, style);
  };
  return sheet;
}

}  // namespace sampler
