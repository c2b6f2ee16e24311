#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "analysis/profile/references.h"
#include "analysis/profile/stacks.h"
#include "analysis/render/text.h"
#include "analysis/views/run/process_tree.h"
#include "analysis/views/run/run_summary.h"
#include "analysis/views/run/views.h"

namespace sampler {
namespace {

struct ProcessSums {
  Nanoseconds elapsed_ns = 0;
  Nanoseconds cpu_ns = 0;
  Nanoseconds ready_ns = 0;
  Nanoseconds blocked_ns = 0;
  Weight weight = 0;
  Weight in_mpi = 0;
  std::int64_t threads = 0;
  std::int64_t peak_memory_bytes = 0;
};

std::vector<bool> StacksInsideMpi(const Profile& profile) {
  const auto is_mpi = [](const Function& function) {
    return function.name.starts_with("MPI_") || absl::StartsWithIgnoreCase(function.name, "PMPI_");
  };
  return StacksThrough(profile, RowsWhere(profile.functions, is_mpi));
}

std::vector<ProcessSums> SumByProcess(const Profile& profile, const Measure& measure) {
  std::vector<ProcessSums> sums(profile.processes.size());
  for (const Phase& phase : profile.phases) {
    ProcessSums& sum = sums[phase.process];
    sum.elapsed_ns += phase.wall_ns;
    sum.peak_memory_bytes = std::max(sum.peak_memory_bytes, phase.peak_memory_bytes);
  }
  for (const Thread& thread : profile.threads) sums[thread.process].threads += thread.count;
  for (const ThreadTotals& totals : profile.thread_totals) {
    ProcessSums& sum = sums[profile.threads[totals.thread].process];
    sum.cpu_ns += totals.cpu_ns();
    sum.ready_ns += totals.ready_ns;
    sum.blocked_ns += totals.blocked_ns;
  }
  const std::vector<Weight> weights = WeightByThread(profile, measure);
  for (Ref<Thread> thread = 0; thread < std::ssize(weights); ++thread) {
    sums[profile.threads[thread].process].weight += weights[thread];
  }
  const std::vector<bool> inside_mpi = StacksInsideMpi(profile);
  measure.weigh(profile, [&](const Sample& where, Weight weight) {
    if (inside_mpi[where.stack]) sums[profile.threads[where.thread].process].in_mpi += weight;
  });
  return sums;
}

// The weight of each rank, its children included; without ranks, of each process.
class RankLoads {
 public:
  void Add(std::int64_t rank, Weight weight) {
    by_rank_[rank] += weight;
    total_ += weight;
    max_ = std::max(max_, by_rank_[rank]);
  }

  std::int64_t count() const { return std::ssize(by_rank_); }
  Weight total() const { return total_; }
  Weight max() const { return max_; }
  Weight mean() const { return by_rank_.empty() ? 0 : total_ / count(); }
  double imbalance_percent() const { return Percent(max_ - mean(), mean()); }

 private:
  std::map<std::int64_t, Weight> by_rank_;
  Weight total_ = 0;
  Weight max_ = 0;
};

// Ranks in order, then the other processes from the busiest.
std::vector<Index> OrderProcesses(const Profile& profile, const std::vector<ProcessSums>& sums) {
  std::vector<Index> order(sums.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](Index index) {
    const auto& rank = profile.processes[index].rank;
    return std::tuple(!rank.has_value(), rank.value_or(0), -sums[index].weight);
  });
  return order;
}

std::string NameOf(const Process& process) {
  return process.title.empty() ? absl::StrJoin(process.command, " ") : process.title;
}

}  // namespace

Sheet ProcessTreeSheet(const Profile& profile, const Measure& measure) {
  constexpr std::size_t kRowsOnAScreen = 32;
  constexpr std::int64_t kDeepestIndent = 20;
  std::vector<Weight> weights;
  for (const ProcessSums& sum : SumByProcess(profile, measure)) weights.push_back(sum.weight);
  const Weight whole = std::accumulate(weights.begin(), weights.end(), Weight{0});
  Sheet sheet{.summary = {{"processes", Kind::kCount, ProcessCount(profile)},
                          measure.FieldOf("total", measure.Cell(whole))},
              .columns = {measure.ColumnOf("total"),
                          {.key = "total_pct", .kind = Kind::kPercent, .bar = true, .heading = "%"},
                          measure.ColumnOf("self"),
                          {"pid", Kind::kId},
                          {"parent_pid", Kind::kId, false},
                          {"depth", Kind::kCount, false},
                          {"program", Kind::kText, false},
                          {.key = "name", .heading = "process"}},
              .text_rows = kRowsOnAScreen};
  std::vector<std::string> indented;
  for (const ProcessBranch& branch : ProcessTree(profile, weights)) {
    const Process& process = profile.processes[branch.process];
    sheet.rows.push_back({measure.Cell(branch.total), Percent(branch.total, whole),
                          measure.Cell(weights[branch.process]), process.pid, process.parent_pid,
                          branch.depth, process.program, NameOf(process)});
    indented.push_back(std::string(2 * std::min(branch.depth, kDeepestIndent), ' ') +
                       NameOf(process));
  }
  sheet.text = [indented = std::move(indented)](Sheet shown, const TextStyle& style) {
    for (std::size_t row = 0; row < shown.rows.size(); ++row)
      shown.rows[row].back() = indented[row];
    return RowsText(shown, style);
  };
  return sheet;
}

Sheet ProcessGroupsSheet(const Profile& profile, const Measure& measure) {
  constexpr std::size_t kRowsOnAScreen = 20;
  struct Alike {
    const Process* first = nullptr;
    Weight weight = 0;
    std::int64_t count = 0;
  };
  const std::vector<ProcessSums> sums = SumByProcess(profile, measure);
  std::map<std::pair<std::string, std::string>, std::size_t> group_by_name;
  std::vector<Alike> groups;
  Weight whole = 0;
  for (std::size_t index = 0; index < sums.size(); ++index) {
    const Process& process = profile.processes[index];
    const auto [entry, is_new] =
        group_by_name.try_emplace({process.program, NameOf(process)}, groups.size());
    if (is_new) groups.push_back({&process});
    groups[entry->second].weight += sums[index].weight;
    ++groups[entry->second].count;
    whole += sums[index].weight;
  }
  std::ranges::stable_sort(groups, std::greater(), &Alike::weight);

  Sheet sheet{.columns = {measure.ColumnOf("self"),
                          {.key = "self_pct", .kind = Kind::kPercent, .bar = true, .heading = "%"},
                          {"processes", Kind::kCount},
                          {"pid", Kind::kId},
                          {"program", Kind::kText, false},
                          {.key = "name", .heading = "process"}},
              .text_rows = kRowsOnAScreen};
  for (const auto& [first, weight, count] : groups) {
    const bool is_known = first->program != format::kUnprofiledChildren;
    sheet.rows.push_back(
        {measure.Cell(weight), Percent(weight, whole), is_known ? Value(count) : Value(),
         is_known && count == 1 ? Value(first->pid) : Value(), first->program, NameOf(*first)});
  }
  return sheet;
}

Sheet ProcessesSheet(const Profile& profile, const Measure& measure) {
  const std::vector<Process>& processes = profile.processes;
  const std::vector<ProcessSums> sums = SumByProcess(profile, measure);
  const bool has_ranks =
      std::ranges::any_of(processes, [](const Process& one) { return one.rank.has_value(); });
  const bool has_hosts = std::ranges::any_of(
      processes, [&](const Process& one) { return one.host != processes.front().host; });
  // A launcher such as mpirun does none of the job's work.
  const auto takes_part = [&](const Process& process) { return !has_ranks || process.rank; };

  RankLoads loads;
  RankLoads loads_outside_mpi;
  Nanoseconds cpu_ns = 0;
  for (Index index = 0; index < std::ssize(sums); ++index) {
    cpu_ns += sums[index].cpu_ns;
    if (!takes_part(processes[index])) continue;
    const std::int64_t rank = processes[index].rank.value_or(index);
    loads.Add(rank, sums[index].weight);
    loads_outside_mpi.Add(rank, sums[index].weight - sums[index].in_mpi);
  }
  const Weight in_mpi = loads.total() - loads_outside_mpi.total();

  Sheet sheet;
  sheet.summary = {{"processes", Kind::kCount, ProcessCount(profile)},
                   {"ranks", Kind::kCount, has_ranks ? Value(loads.count()) : Value()},
                   {"cpu_s", Kind::kSeconds, Seconds(cpu_ns)},
                   measure.FieldOf("mean", measure.Cell(loads.mean())),
                   measure.FieldOf("max", measure.Cell(loads.max())),
                   {"imbalance_pct", Kind::kPercent, loads.imbalance_percent()},
                   {"imbalance_outside_mpi_pct", Kind::kPercent,
                    in_mpi > 0 ? Value(loads_outside_mpi.imbalance_percent()) : Value()}};
  constexpr double kNotableMpiPercent = 10;
  if (const double share = Percent(in_mpi, loads.total()); share >= kNotableMpiPercent) {
    sheet.notes.push_back(
        absl::StrCat(FormatPercent(share), " of the ", measure.unit->noun,
                     " is inside MPI calls, where ranks wait for each other and may spin; \"work "
                     "%\" is each one's share of the rest."));
  }

  sheet.columns = {
      {.key = "rank", .kind = Kind::kId, .in_text = has_ranks},
      {.key = "pid", .kind = Kind::kId},
      {.key = "parent_pid", .kind = Kind::kId, .heading = "parent"},
      {.key = "host", .in_text = has_hosts},
      {.key = "program", .in_text = false},
      {.key = "wall_s", .kind = Kind::kSeconds},
      {.key = "cpu_s", .kind = Kind::kSeconds},
      {.key = "ready_s", .kind = Kind::kSeconds},
      {.key = "blocked_s", .kind = Kind::kSeconds},
      {.key = measure.ColumnOf("mpi").key, .kind = measure.unit->kind, .in_text = in_mpi > 0},
      {.key = "share_pct", .kind = Kind::kPercent, .bar = true},
      {.key = "work_pct", .kind = Kind::kPercent, .in_text = in_mpi > 0},
      {.key = "threads", .kind = Kind::kCount},
      {.key = "peak_memory_bytes", .kind = Kind::kBytes, .in_text = false},
      {.key = "ended_by", .in_text = false},
      {.key = "command", .in_text = false},
      {.key = "title", .in_text = false},
      {.key = "name", .heading = "command"}};
  for (const Index index : OrderProcesses(profile, sums)) {
    const Process& process = processes[index];
    const ProcessSums& sum = sums[index];
    const auto share = [&](Weight weight, const RankLoads& all) {
      return takes_part(process) ? Value(Percent(weight, all.total())) : Value();
    };
    sheet.rows.push_back(
        {process.rank ? Value(*process.rank) : Value(), process.pid, process.parent_pid,
         process.host, process.program, Seconds(sum.elapsed_ns), Seconds(sum.cpu_ns),
         Seconds(sum.ready_ns), Seconds(sum.blocked_ns), measure.Cell(sum.in_mpi),
         share(sum.weight, loads), share(sum.weight - sum.in_mpi, loads_outside_mpi), sum.threads,
         sum.peak_memory_bytes, process.ended_by, absl::StrJoin(process.command, " "),
         process.title.empty() ? Value() : process.title, NameOf(process)});
  }
  constexpr std::size_t kRowsOnAScreen = 32;
  sheet.text_rows = kRowsOnAScreen;
  return sheet;
}

}  // namespace sampler
