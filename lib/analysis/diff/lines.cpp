#include "analysis/diff/lines.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <filesystem>

#include "analysis/diff/error_budget.h"
#include "analysis/diff/line_matching.h"
#include "analysis/profile/source_lines.h"
#include "base/values.h"

namespace sampler::diffing {
namespace {

struct FunctionLines {
  PerRun cost;
  SeenLines seen;
  std::map<int, PerRun> line_cost;
  std::map<int, std::string> labels;  // "solve.c:12"
};

std::map<std::string, FunctionLines> LinesByFunction(const Side& side, bool inclusive) {
  const Profile& profile = side.runs().profile();
  const std::vector<std::string>& functions = side.function_of_location();
  std::vector<std::string> keys(functions.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const Location& location = profile.locations[i];
    if (location.file != kNone) keys[i] = absl::StrCat(location.line, " ", functions[i]);
  }
  const CostsByName by_line = side.runs().ByLocation(keys, inclusive);
  const CostsByName by_function = side.runs().ByLocation(functions, inclusive);

  std::map<std::string, FunctionLines> result;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto times = by_line.find(keys[i]);
    if (times == by_line.end()) continue;
    const Location& location = profile.locations[i];
    FunctionLines& function = result[functions[i]];
    if (!function.line_cost.try_emplace(location.line, times->second).second) continue;
    const SourceFile& file = profile.files[location.file];
    function.cost = by_function.at(functions[i]);
    const std::string* text = SourceTextAt(profile, location.file, location.line);
    function.seen[location.line] = {Sum(times->second),
                                    std::string(text == nullptr ? "" : base::Trim(*text))};
    function.labels[location.line] =
        absl::StrCat(std::filesystem::path(file.path).filename().string(), ":", location.line);
  }
  return result;
}

struct LinePair {
  std::string label;
  std::string function;
  Series old_line;
  Series new_line;
};

void PairLines(const Side& old_side, const FunctionLines& before, const Side& new_side,
               const FunctionLines& after, const std::string& name, std::vector<LinePair>& pairs) {
  const auto share_of = [](const Side& side, const FunctionLines& function, int line) {
    const auto found = function.line_cost.find(line);
    Series series = side.Sampled(found == function.line_cost.end() ? PerRun(function.cost.size())
                                                                   : found->second);
    series.basis = function.cost;
    return series;
  };
  constexpr int kNoLine = -1;
  const std::map<int, int> matches = MatchLines(before.seen, after.seen);
  std::map<int, std::string> unmatched = after.labels;
  for (const auto& [old_line, old_label] : before.labels) {
    const int new_line = matches.contains(old_line) ? matches.at(old_line) : kNoLine;
    const auto new_label = unmatched.extract(new_line);
    pairs.push_back({new_label ? new_label.mapped() : old_label + " (old)", name,
                     share_of(old_side, before, old_line), share_of(new_side, after, new_line)});
  }
  for (const auto& [new_line, label] : unmatched) {
    pairs.push_back(
        {label, name, share_of(old_side, before, kNoLine), share_of(new_side, after, new_line)});
  }
}

}  // namespace

std::vector<DiffRow> CompareLines(const Side& old_side, const Side& new_side,
                                  const DiffOptions& options) {
  const auto new_functions = LinesByFunction(new_side, options.inclusive);
  std::vector<LinePair> pairs;
  for (const auto& [name, before] : LinesByFunction(old_side, options.inclusive)) {
    const auto after = new_functions.find(name);
    if (after == new_functions.end()) continue;
    PairLines(old_side, before, new_side, after->second, name, pairs);
  }

  double all_rows_cost = 0;
  for (const LinePair& pair : pairs) {
    all_rows_cost += Mean(pair.old_line.cost) + Mean(pair.new_line.cost);
  }
  const std::int64_t runs =
      std::min(std::ssize(old_side.total_cost()), std::ssize(new_side.total_cost()));
  std::vector<DiffRow> rows;
  for (const auto& [label, function, old_line, new_line] : pairs) {
    DiffRow row{.name = label,
                .kind = RowKind::kLine,
                .function = function,
                .old_cost = Mean(old_line.cost),
                .new_cost = Mean(new_line.cost)};
    const double alpha = RowAlpha((row.old_cost + row.new_cost) / all_rows_cost, pairs.size());
    row.change =
        Judge(EstimateChange(old_line, new_line, alpha), options.margin_percent, runs, alpha);
    row.at_stake_cost = row.new_cost - row.old_cost * Mean(new_line.basis) / Mean(old_line.basis);
    rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace sampler::diffing
