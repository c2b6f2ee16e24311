#include "analysis/diff/runs.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

#include "analysis/profile/stacks.h"
#include "analysis/profile/thread_state.h"
#include "analysis/render/sheet.h"

namespace sampler::diffing {
namespace {

// The most that one observation of any process stands for.
double SampleCost(const Profile& profile, const Measure& measure) {
  if (measure.error != nullptr) return measure.error(profile).sample_weight;
  Weight running = 0;
  std::int64_t samples = 0;
  measure.weigh(profile, [&](const Sample& where, Weight weight) {
    if (!IsRunning(where) || where.count == 0) return;
    running += weight;
    samples += where.count;
  });
  constexpr double kUsualSeconds = 0.004;
  double cost =
      running > 0 ? measure.Number(running) / static_cast<double>(samples) : kUsualSeconds;
  for (const Process& process : profile.processes) {
    if (!measure.CountsWaiting() || process.wait_hz <= 0) continue;
    cost = std::max(cost, 1 / static_cast<double>(process.wait_hz));
  }
  return cost;
}

}  // namespace

std::vector<Index> RunOfEachProcess(const Profile& profile) {
  std::vector<Index> by_start(profile.processes.size());
  std::iota(by_start.begin(), by_start.end(), 0);
  std::ranges::stable_sort(by_start, {},
                           [&](Index index) { return profile.processes[index].start_unix_us; });

  std::vector<Index> run_of_process(by_start.size());
  std::map<std::string, Index> run_of_tree;
  Index count = 0;
  Index job = kNone;  // The run that the latest ranks belong to.
  std::set<std::int64_t> ranks_in_job;
  for (const Index index : by_start) {
    const Process& process = profile.processes[index];
    const auto [tree, is_new] = run_of_tree.try_emplace(process.run, count);
    if (is_new && process.rank) {
      if (job == kNone || ranks_in_job.contains(*process.rank)) {
        job = count++;
        ranks_in_job.clear();
      }
      ranks_in_job.insert(*process.rank);
      tree->second = job;
    } else if (is_new) {
      ++count;
    }
    run_of_process[index] = tree->second;
  }
  return run_of_process;
}

Runs::Runs(const Profile& profile, const Measure& measure)
    : profile_(&profile),
      measure_(&measure),
      run_of_process_(RunOfEachProcess(profile)),
      rows_(run_of_process_.empty() ? 0 : std::ranges::max(run_of_process_) + 1),
      sample_cost_(SampleCost(profile, measure)) {
  absl::flat_hash_map<std::tuple<Index, Index, Index>, std::size_t> positions;
  measure.weigh(profile, [&](const Sample& sample, Weight weight) {
    const Index run = RunOfThread(sample.thread);
    const auto [position, is_new] =
        positions.try_emplace({run, sample.stack, sample.section_set}, rows_[run].size());
    if (is_new) rows_[run].push_back({sample.stack, sample.section_set});
    rows_[run][position->second].weight += weight;
  });
}

Runs Runs::Only(const std::vector<bool>& kept) const {
  Runs part = *this;
  for (std::vector<Row>& rows : part.rows_) {
    std::erase_if(rows, [&](const Row& row) { return !kept[LeafFunction(*profile_, row.stack)]; });
  }
  return part;
}

Index Runs::RunOfThread(Ref<Thread> thread) const {
  return run_of_process_[profile_->threads[thread].process];
}

PerRun Runs::Total() const {
  PerRun total;
  for (const std::vector<Row>& rows : rows_) {
    Weight weight = 0;
    for (const Row& row : rows) weight += row.weight;
    total.push_back(measure_->Number(weight));
  }
  return total;
}

PerRun Runs::Elapsed() const {
  std::vector<Nanoseconds> life_ns(run_of_process_.size());
  PerRun elapsed_s(count());
  for (const Phase& phase : profile_->phases) {
    life_ns[phase.process] += phase.wall_ns;
    double& longest_s = elapsed_s[run_of_process_[phase.process]];
    longest_s = std::max(longest_s, Seconds(life_ns[phase.process]));
  }
  return elapsed_s;
}

CostsByName Runs::BySection() const {
  CostsByName times;
  for (std::size_t run = 0; run < count(); ++run) {
    for (const Row& row : rows_[run]) {
      if (row.section_set == kNone) continue;
      for (const Ref<Section> section : profile_->section_sets[row.section_set]) {
        PerRun& cost = times.try_emplace(profile_->sections[section].name, count()).first->second;
        cost[run] += measure_->Number(row.weight);
      }
    }
  }
  return times;
}

CostsByName Runs::ByLocation(const std::vector<std::string>& name_of_location,
                             bool inclusive) const {
  absl::flat_hash_map<std::string, Index> groups;
  std::vector<Index> group_of_location;
  group_of_location.reserve(name_of_location.size());
  for (const std::string& name : name_of_location) {
    group_of_location.push_back(
        name.empty() ? kNone : groups.try_emplace(name, groups.size()).first->second);
  }

  std::vector<PerRun> by_group(groups.size());
  const auto add = [&](Index group, std::size_t run, Weight weight) {
    if (group == kNone || weight == 0) return;
    by_group[group].resize(count());
    by_group[group][run] += measure_->Number(weight);
  };
  for (std::size_t run = 0; run < count(); ++run) {
    if (!inclusive) {
      for (const Row& row : rows_[run]) {
        add(group_of_location[profile_->stacks[row.stack].location], run, row.weight);
      }
      continue;
    }
    std::vector<Weight> self(profile_->stacks.size());
    for (const Row& row : rows_[run]) self[row.stack] += row.weight;
    const auto sums = SumByGroup(*profile_, self, group_of_location, groups.size());
    for (Index group = 0; group < std::ssize(sums); ++group) add(group, run, sums[group].total);
  }

  CostsByName times;
  for (const auto& [name, group] : groups) {
    if (!by_group[group].empty()) times[name] = std::move(by_group[group]);
  }
  return times;
}

}  // namespace sampler::diffing
