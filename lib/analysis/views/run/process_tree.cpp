#include "analysis/views/run/process_tree.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

namespace sampler {

std::vector<ProcessBranch> ProcessTree(const Profile& profile, const std::vector<Weight>& weights) {
  const auto top = static_cast<Index>(profile.processes.size());
  std::vector<Index> by_start(top);
  std::iota(by_start.begin(), by_start.end(), 0);
  std::ranges::stable_sort(by_start, {},
                           [&](Index index) { return profile.processes[index].start_unix_us; });

  // A pid can be used again, so it names the latest process that had it.
  std::map<std::tuple<std::string_view, std::string_view, std::int64_t>, Index> latest;
  std::vector<Index> parents(top);
  for (const Index index : by_start) {
    const Process& process = profile.processes[index];
    const auto holder_of = [&](std::int64_t pid) {
      const auto found = latest.find({process.run, process.host, pid});
      return found == latest.end() ? top : found->second;
    };
    const Index earlier = holder_of(process.pid);
    const bool replaces =
        earlier != top && profile.processes[earlier].ended_by == format::kEndedByExec;
    parents[index] = replaces ? earlier : holder_of(process.parent_pid);
    if (process.pid != 0) latest[{process.run, process.host, process.pid}] = index;
  }

  std::vector<Weight> totals = weights;
  totals.push_back(0);
  std::vector<std::vector<Index>> children(top + 1);
  for (auto index = by_start.rbegin(); index != by_start.rend(); ++index) {
    totals[parents[*index]] += totals[*index];
    children[parents[*index]].push_back(*index);
  }

  std::vector<ProcessBranch> branches;
  std::vector<std::pair<Index, std::int64_t>> waiting = {{top, -1}};
  while (!waiting.empty()) {
    const auto [index, depth] = waiting.back();
    waiting.pop_back();
    if (index != top) branches.push_back({index, depth, totals[index]});
    std::ranges::stable_sort(children[index], {}, [&](Index child) { return totals[child]; });
    for (const Index child : children[index]) waiting.emplace_back(child, depth + 1);
  }
  return branches;
}

}  // namespace sampler
