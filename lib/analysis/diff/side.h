// One side of a comparison: the time of each row in each run.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/diff/diff.h"
#include "analysis/diff/estimate.h"
#include "analysis/diff/runs.h"
#include "analysis/diff/stable_names.h"

namespace sampler::diffing {

struct RowKey {
  RowKind kind = RowKind::kFunction;
  std::string name;

  auto operator<=>(const RowKey&) const = default;  // NOLINT(modernize-use-nullptr)
};

using CostsByRow = std::map<RowKey, PerRun>;

class Side {
 public:
  Side(const Profile& profile, const StableNames& names, const DiffOptions& options);

  const Runs& runs() const { return runs_; }
  const PerRun& total_cost() const { return total_cost_; }

  // Each location's function, by its stable name, and those functions' self times.
  const std::vector<std::string>& function_of_location() const { return function_of_location_; }
  const CostsByName& functions() const { return functions_; }

  // Whether time has moved to or from [unsampled], so that rows differ where the program doesn't.
  bool IsSampledUnlike(const Side& other) const;

  void AddKeysTo(std::set<RowKey>& keys) const;

  // By a clock for sections and timed calls, and otherwise by samples. Zeros if the row is absent.
  Series CostOf(const RowKey& key) const;
  Series Sampled(PerRun cost) const { return {std::move(cost), runs_.sample_cost()}; }
  Series WholeRun() const;
  std::optional<double> MeanCountOf(const RowKey& key) const;

  // The self time of some functions, and the part of it that lies inside each row.
  struct Part {
    PerRun total_cost;
    CostsByRow inside_cost;
  };
  Part PartOf(const std::set<std::string>& functions) const;

  // What is left of `part` without the row.
  PerRun Outside(const Part& part, const RowKey& key) const;

 private:
  CostsByRow SampleRows(const Runs& runs) const;
  void AddTimedRows();
  double UnsampledShare() const;
  PerRun FindOrZeros(const CostsByRow& times, const RowKey& key) const;

  DiffOptions options_;
  Runs runs_;
  PerRun total_cost_;
  std::vector<std::string> function_names_;
  std::vector<std::string> function_of_location_;
  std::vector<std::string> row_of_location_;
  CostsByName functions_;
  CostsByRow sampled_cost_;
  CostsByRow timed_cost_;
  CostsByRow counts_;
};

}  // namespace sampler::diffing
