#include "analysis/views/run/processes.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "analysis/profile/stacks.h"
#include "analysis/render/text.h"

namespace sampler {
namespace {

struct ProcessSums {
  Nanoseconds elapsed_ns = 0;
  Nanoseconds cpu_ns = 0;
  Nanoseconds ready_ns = 0;
  Nanoseconds blocked_ns = 0;
  Nanoseconds clock_ns = 0;  // On the view's clock, as is mpi_ns.
  Nanoseconds mpi_ns = 0;
  std::int64_t threads = 0;
  std::int64_t peak_memory_bytes = 0;
};

std::vector<bool> StacksInsideMpi(const Profile& profile) {
  std::vector<bool> inside(profile.stacks.size());
  for (Ref<Stack> stack = 0; stack < std::ssize(profile.stacks); ++stack) {
    const std::string& name = profile.functions[LeafFunction(profile, stack)].name;
    const Index parent = profile.stacks[stack].parent;
    inside[stack] = (parent != kNone && inside[parent]) || name.starts_with("MPI_") ||
                    absl::StartsWithIgnoreCase(name, "PMPI_");
  }
  return inside;
}

std::vector<ProcessSums> SumByProcess(const Profile& profile, Clock clock) {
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
    sum.clock_ns += clock == Clock::kCpu ? totals.cpu_ns() : totals.wall_ns();
  }
  const std::vector<bool> inside_mpi = StacksInsideMpi(profile);
  for (const Sample& sample : profile.samples) {
    if (!IsOnClock(sample, clock) || !inside_mpi[sample.stack]) continue;
    sums[profile.threads[sample.thread].process].mpi_ns += sample.duration_ns;
  }
  return sums;
}

// The time of each rank, its children included; without ranks, of each process.
class RankLoads {
 public:
  void Add(std::int64_t rank, Nanoseconds time_ns) {
    by_rank_[rank] += time_ns;
    total_ns_ += time_ns;
    max_ns_ = std::max(max_ns_, by_rank_[rank]);
  }

  std::int64_t count() const { return std::ssize(by_rank_); }
  Nanoseconds total_ns() const { return total_ns_; }
  Nanoseconds max_ns() const { return max_ns_; }
  Nanoseconds mean_ns() const { return by_rank_.empty() ? 0 : total_ns_ / count(); }
  double imbalance_percent() const { return Percent(max_ns_ - mean_ns(), mean_ns()); }

 private:
  std::map<std::int64_t, Nanoseconds> by_rank_;
  Nanoseconds total_ns_ = 0;
  Nanoseconds max_ns_ = 0;
};

// Ranks in order, then the other processes from the busiest.
std::vector<Index> OrderProcesses(const Profile& profile, const std::vector<ProcessSums>& sums) {
  std::vector<Index> order(sums.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](Index index) {
    const auto& rank = profile.processes[index].rank;
    return std::tuple(!rank.has_value(), rank.value_or(0), -sums[index].clock_ns);
  });
  return order;
}

}  // namespace

Sheet ProcessesSheet(const Profile& profile, Clock clock) {
  const std::vector<Process>& processes = profile.processes;
  const std::vector<ProcessSums> sums = SumByProcess(profile, clock);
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
    loads.Add(rank, sums[index].clock_ns);
    loads_outside_mpi.Add(rank, sums[index].clock_ns - sums[index].mpi_ns);
  }
  const Nanoseconds mpi_ns = loads.total_ns() - loads_outside_mpi.total_ns();

  Sheet sheet;
  sheet.summary = {{"processes", Kind::kCount, std::ssize(processes)},
                   {"ranks", Kind::kCount, has_ranks ? Value(loads.count()) : Value()},
                   {"cpu_s", Kind::kSeconds, Seconds(cpu_ns)},
                   {"mean_s", Kind::kSeconds, Seconds(loads.mean_ns())},
                   {"max_s", Kind::kSeconds, Seconds(loads.max_ns())},
                   {"imbalance_pct", Kind::kPercent, loads.imbalance_percent()},
                   {"imbalance_outside_mpi_pct", Kind::kPercent,
                    mpi_ns > 0 ? Value(loads_outside_mpi.imbalance_percent()) : Value()}};
  constexpr double kNotableMpiPercent = 10;
  if (const double share = Percent(mpi_ns, loads.total_ns()); share >= kNotableMpiPercent) {
    sheet.notes.push_back(absl::StrCat(
        FormatPercent(share),
        " of the time is inside MPI calls, where ranks wait for each other and may spin; \"work "
        "%\" is each one's share of the rest."));
  }

  sheet.columns = {{.key = "rank", .kind = Kind::kId, .in_text = has_ranks},
                   {.key = "pid", .kind = Kind::kId},
                   {.key = "parent_pid", .kind = Kind::kId, .heading = "parent"},
                   {.key = "host", .in_text = has_hosts},
                   {.key = "program", .in_text = false},
                   {.key = "wall_s", .kind = Kind::kSeconds},
                   {.key = "cpu_s", .kind = Kind::kSeconds},
                   {.key = "ready_s", .kind = Kind::kSeconds},
                   {.key = "blocked_s", .kind = Kind::kSeconds},
                   {.key = "mpi_s", .kind = Kind::kSeconds, .in_text = mpi_ns > 0},
                   {.key = "share_pct", .kind = Kind::kPercent, .bar = true},
                   {.key = "work_pct", .kind = Kind::kPercent, .in_text = mpi_ns > 0},
                   {.key = "threads", .kind = Kind::kCount},
                   {.key = "peak_memory_bytes", .kind = Kind::kBytes, .in_text = false},
                   {.key = "ended_by", .in_text = false},
                   {.key = "command"}};
  for (const Index index : OrderProcesses(profile, sums)) {
    const Process& process = processes[index];
    const ProcessSums& sum = sums[index];
    const auto share = [&](Nanoseconds time_ns, const RankLoads& all) {
      return takes_part(process) ? Value(Percent(time_ns, all.total_ns())) : Value();
    };
    sheet.rows.push_back({process.rank ? Value(*process.rank) : Value(), process.pid,
                          process.parent_pid, process.host, process.program,
                          Seconds(sum.elapsed_ns), Seconds(sum.cpu_ns), Seconds(sum.ready_ns),
                          Seconds(sum.blocked_ns), Seconds(sum.mpi_ns), share(sum.clock_ns, loads),
                          share(sum.clock_ns - sum.mpi_ns, loads_outside_mpi), sum.threads,
                          sum.peak_memory_bytes, process.ended_by,
                          absl::StrJoin(process.command, " ")});
  }
  constexpr std::size_t kRowsOnAScreen = 32;
  sheet.text_rows = kRowsOnAScreen;
  return sheet;
}

}  // namespace sampler
