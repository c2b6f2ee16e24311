#include "analysis/diff/diff.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "analysis/diff/error_budget.h"
#include "analysis/diff/lines.h"
#include "analysis/diff/reference.h"
#include "analysis/diff/side.h"

namespace sampler::diffing {
namespace {

// Whether a time is too small to measure anything else against.
bool IsThin(const Side& side, double sum_cost) {
  constexpr double kFewestSamples = 20;
  constexpr double kSmallestShare = 0.02;
  return sum_cost < kFewestSamples * side.runs().sample_cost() ||
         sum_cost < kSmallestShare * Sum(side.total_cost());
}

bool IsOneFunction(const Side& side) {
  double largest_cost = 0;
  for (const auto& [name, cost] : side.functions())
    largest_cost = std::max(largest_cost, Sum(cost));
  return IsThin(side, Sum(side.total_cost()) - largest_cost);
}

Series Against(const Side& side, Series series, PerRun basis_cost) {
  series.basis = std::move(basis_cost);
  series.basis_sample_cost = side.runs().sample_cost();
  return series;
}

// A measured change that may as well be the machine's. No number of runs would settle that.
void Withhold(Change& change) {
  if (change.verdict == Verdict::kSlower || change.verdict == Verdict::kFaster) {
    change.verdict = Verdict::kInconclusive;
  }
}

class Comparison {
 public:
  Comparison(const Side& old_side, const Side& new_side, const DiffOptions& options)
      : old_(old_side), new_(new_side) {
    diff_.options = options;
    diff_.old_runs = std::ssize(old_.total_cost());
    diff_.new_runs = std::ssize(new_.total_cost());
    const Reference reference = ChooseReference(old_, new_);
    old_reference_ = old_.PartOf(reference.functions);
    new_reference_ = new_.PartOf(reference.functions);
    old_beyond_doubt_ = old_.PartOf(reference.beyond_doubt);
    new_beyond_doubt_ = new_.PartOf(reference.beyond_doubt);
  }

  Diff Run() && {
    diff_.is_sampled_unevenly = old_.IsSampledUnlike(new_);
    if (!diff_.is_sampled_unevenly) FindCommonFactor();
    CompareWholeRuns();
    if (diff_.options.by == RowKind::kLine) {
      diff_.rows = CompareLines(old_, new_, diff_.options);
    } else {
      CompareRows();
    }
    if (diff_.is_sampled_unevenly) {
      for (DiffRow& row : diff_.rows) {
        row.change.verdict = Verdict::kInconclusive;
        row.change.runs_needed.reset();
      }
    }
    std::ranges::stable_sort(diff_.rows, std::greater(),
                             [](const DiffRow& row) { return std::abs(row.at_stake_cost); });
    return std::move(diff_);
  }

 private:
  Estimate Measured(const Series& old_time, const Series& new_time, double alpha) const {
    return diff_.options.interleaved ? EstimateInterleavedChange(old_time, new_time, alpha)
                                     : EstimateChange(old_time, new_time, alpha);
  }

  Change Judged(const Estimate& estimate, double alpha) const {
    return Judge(estimate, diff_.options.margin_percent, std::min(diff_.old_runs, diff_.new_runs),
                 alpha);
  }

  bool EitherIsThin(const PerRun& old_cost, const PerRun& new_cost) const {
    return IsThin(old_, Sum(old_cost)) || IsThin(new_, Sum(new_cost));
  }

  double common_ratio() const { return diff_.common ? diff_.common->ratio : 1; }

  void FindCommonFactor() {
    if (!diff_.options.IsOfTime()) return;
    const PerRun& old_cost = old_reference_.total_cost;
    const PerRun& new_cost = new_reference_.total_cost;
    if (EitherIsThin(old_cost, new_cost) || (IsOneFunction(old_) && IsOneFunction(new_))) return;
    diff_.common =
        Judged(Measured(old_.Sampled(old_cost), new_.Sampled(new_cost), kCommonFactorAlpha),
               kCommonFactorAlpha);
  }

  void CompareWholeRuns() {
    const Series old_time = old_.WholeRun();
    const Series new_time = new_.WholeRun();
    DiffRow& whole = diff_.whole;
    whole = {.name = std::string(kWholeRunName),
             .kind = RowKind::kRun,
             .old_cost = Mean(old_time.cost),
             .new_cost = Mean(new_time.cost),
             .change = Judged(Measured(old_time, new_time, kWholeRunAlpha), kWholeRunAlpha)};
    whole.at_stake_cost = whole.new_cost - whole.old_cost;
    diff_.elapsed = Judged(
        Measured({old_.runs().Elapsed()}, {new_.runs().Elapsed()}, kWholeRunAlpha), kWholeRunAlpha);
    diff_.attributable_ratio = whole.change.ratio;
    if (!diff_.options.MayBeMachine()) return;

    // Only what goes beyond the common factor is surely the program's.
    Estimate beyond;
    if (diff_.common) {
      beyond =
          EstimateChange(Against(old_, old_.Sampled(old_.total_cost()), old_reference_.total_cost),
                         Against(new_, new_.Sampled(new_.total_cost()), new_reference_.total_cost),
                         kWholeRunAlpha);
    }
    diff_.attributable_ratio = std::clamp(beyond.ratio, std::min(whole.change.ratio, 1.0),
                                          std::max(whole.change.ratio, 1.0));
    if (!beyond.IsDecided() || diff_.attributable_ratio == 1) Withhold(whole.change);
  }

  void CompareRows() {
    std::set<RowKey> keys;
    old_.AddKeysTo(keys);
    new_.AddKeysTo(keys);
    double all_rows_cost = 0;
    for (const RowKey& key : keys) {
      const DiffRow& row = diff_.rows.emplace_back(DiffRow{.name = key.name,
                                                           .kind = key.kind,
                                                           .old_cost = Mean(old_.CostOf(key).cost),
                                                           .new_cost = Mean(new_.CostOf(key).cost),
                                                           .old_count = old_.MeanCountOf(key),
                                                           .new_count = new_.MeanCountOf(key)});
      all_rows_cost += row.old_cost + row.new_cost;
    }
    const auto alpha_of = [&](const DiffRow& row) {
      return RowAlpha((row.old_cost + row.new_cost) / all_rows_cost, keys.size());
    };
    for (const DiffRow& row : diff_.rows) {
      if (PassesForCommonFactor(row, alpha_of(row))) diff_.common.reset();
    }
    for (DiffRow& row : diff_.rows) {
      const double alpha = alpha_of(row);
      row.change = Judged(OwnChange({row.kind, row.name}, alpha), alpha);
      const bool in_both = row.old_cost > 0 && row.new_cost > 0;
      if (in_both && !diff_.common && diff_.options.MayBeMachine()) Withhold(row.change);
      row.at_stake_cost =
          row.old_cost > 0 ? row.old_cost * (row.change.ratio - 1) : row.new_cost / common_ratio();
    }
  }

  // How the row's ratio would move if the doubtful functions were left out of its yardstick.
  double ShiftWithoutDoubtful(const RowKey& key, double basis_ratio) const {
    const PerRun old_cost = old_.Outside(old_beyond_doubt_, key);
    const PerRun new_cost = new_.Outside(new_beyond_doubt_, key);
    return EitherIsThin(old_cost, new_cost) ? 1 : basis_ratio / (Sum(new_cost) / Sum(old_cost));
  }

  // A row is measured against the reference without its own part, which would dilute its change.
  Estimate OwnChange(const RowKey& key, double alpha) const {
    const Series old_time = old_.CostOf(key);
    const Series new_time = new_.CostOf(key);
    const PerRun old_basis = old_.Outside(old_reference_, key);
    const PerRun new_basis = new_.Outside(new_reference_, key);
    if (!diff_.common || EitherIsThin(old_basis, new_basis)) {
      return Measured(old_time, new_time, alpha).DividedBy(common_ratio());
    }
    Estimate own = EstimateChange(Against(old_, old_time, old_basis),
                                  Against(new_, new_time, new_basis), alpha);
    const double shift = ShiftWithoutDoubtful(key, Sum(new_basis) / Sum(old_basis));
    own.low *= std::min(shift, 1.0);
    own.high *= std::max(shift, 1.0);
    return own;
  }

  // A row that is most of the run has a small and noisy yardstick, so its change can pass for a
  // common factor. In interleaved runs it is the row's own if the yardstick stayed.
  bool PassesForCommonFactor(const DiffRow& row, double alpha) const {
    if (!diff_.common || !diff_.options.interleaved) return false;
    if (row.old_cost <= diff_.whole.old_cost / 2) return false;
    const RowKey key{row.kind, row.name};
    const PerRun old_basis = old_.Outside(old_reference_, key);
    const PerRun new_basis = new_.Outside(new_reference_, key);
    if (EitherIsThin(old_basis, new_basis) || OwnChange(key, alpha).IsDecided()) return false;
    const Estimate measured = Measured(old_.CostOf(key), new_.CostOf(key), alpha);
    const Estimate rest = Measured(old_.Sampled(old_basis), new_.Sampled(new_basis), alpha);
    return measured.IsDecided() && std::abs(rest.ratio - 1) < std::abs(measured.ratio - 1) / 2;
  }

  const Side& old_;
  const Side& new_;
  Side::Part old_reference_;
  Side::Part new_reference_;
  Side::Part old_beyond_doubt_;
  Side::Part new_beyond_doubt_;
  Diff diff_;
};

}  // namespace
}  // namespace sampler::diffing

namespace sampler {

std::string_view VerdictName(Verdict verdict) {
  constexpr std::array kNames = {"slower", "faster", "same", "inconclusive"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

std::string_view RowKindName(RowKind kind) {
  constexpr std::array kNames = {"function", "line", "file", "module", "section", "call", "run"};
  return kNames.at(static_cast<std::size_t>(kind));
}

Diff DiffProfiles(const Profile& old_profile, const Profile& new_profile,
                  const DiffOptions& options) {
  const StableNames names({&old_profile, &new_profile});
  const diffing::Side old_side(old_profile, names, options);
  const diffing::Side new_side(new_profile, names, options);
  return diffing::Comparison(old_side, new_side, options).Run();
}

std::vector<const DiffRow*> Regressions(const Diff& diff, double percent) {
  constexpr double kSmallestGatedShare = 0.02;
  const auto is_over = [&](const DiffRow& row, double ratio) {
    return row.change.verdict == Verdict::kSlower && ChangePercent(ratio) > percent;
  };
  std::vector<const DiffRow*> failures;
  if (is_over(diff.whole, diff.attributable_ratio)) failures.push_back(&diff.whole);
  for (const DiffRow& row : diff.rows) {
    const double share =
        std::max(row.old_cost / diff.whole.old_cost, row.new_cost / diff.whole.new_cost);
    if (share >= kSmallestGatedShare && is_over(row, row.change.ratio)) failures.push_back(&row);
  }
  return failures;
}

}  // namespace sampler
