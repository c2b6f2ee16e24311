// The time of one side's repeated runs, kept apart by run.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/diff/estimate.h"
#include "analysis/measure/measure.h"

namespace sampler::diffing {

using CostsByName = std::map<std::string, PerRun>;

// For each process, the number of its run, from 0 in the order of their start. A run is a tree of
// processes, or a set of ranks that were started one by one.
std::vector<Index> RunOfEachProcess(const Profile& profile);

class Runs {
 public:
  Runs(const Profile& profile, const Measure& measure);

  // The same runs with only the self time of the functions that `kept` marks.
  Runs Only(const std::vector<bool>& kept) const;

  const Profile& profile() const { return *profile_; }
  std::size_t count() const { return rows_.size(); }
  Index RunOfThread(Ref<Thread> thread) const;

  // The time that one sample stands for.
  double sample_cost() const { return sample_cost_; }

  PerRun Total() const;
  PerRun Elapsed() const;  // The life of each run's longest process.
  CostsByName BySection() const;

  // Sums the locations that share a name, leaving out those whose name is empty. Names without any
  // time are left out too.
  CostsByName ByLocation(const std::vector<std::string>& name_of_location, bool inclusive) const;

 private:
  struct Row {
    Ref<Stack> stack = 0;
    Ref<SectionSet> section_set = kNone;
    Weight weight = 0;
  };

  const Profile* profile_;
  const Measure* measure_;
  std::vector<Index> run_of_process_;
  std::vector<std::vector<Row>> rows_;
  double sample_cost_ = 0;
};

}  // namespace sampler::diffing
