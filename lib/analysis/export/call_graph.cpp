#include "analysis/export/call_graph.h"

#include "analysis/profile/clock.h"
#include "analysis/profile/stacks.h"

namespace sampler::exporting {
namespace {

// For each stack, whether its innermost function is also further out.
std::vector<bool> FindRecursion(const Profile& profile) {
  std::vector<std::vector<Index>> children(profile.stacks.size());
  std::vector<Index> pending;
  for (Ref<Stack> stack = 0; stack < std::ssize(profile.stacks); ++stack) {
    const Index parent = profile.stacks[stack].parent;
    (parent == kNone ? pending : children[parent]).push_back(stack);
  }
  std::vector<bool> is_recursive(profile.stacks.size());
  std::vector<int> times_on_path(profile.functions.size());
  std::vector<Index> path;
  while (!pending.empty()) {
    const Ref<Stack> stack = pending.back();
    pending.pop_back();
    for (; !path.empty() && path.back() != profile.stacks[stack].parent; path.pop_back()) {
      --times_on_path[LeafFunction(profile, path.back())];
    }
    path.push_back(stack);
    is_recursive[stack] = times_on_path[LeafFunction(profile, stack)]++ > 0;
    pending.insert(pending.end(), children[stack].begin(), children[stack].end());
  }
  return is_recursive;
}

}  // namespace

Cost& Cost::operator+=(const Cost& more) {
  cpu_ns += more.cpu_ns;
  wall_ns += more.wall_ns;
  samples += more.samples;
  return *this;
}

std::vector<FunctionCosts> BuildCallGraph(const Profile& profile) {
  std::vector<Cost> self(profile.stacks.size());
  for (const Sample& row : profile.samples) {
    self[row.stack] += {.cpu_ns = IsOnClock(row, Clock::kCpu) ? row.duration_ns : 0,
                        .wall_ns = row.duration_ns,
                        .samples = row.count};
  }

  const std::vector<bool> is_recursive = FindRecursion(profile);
  std::vector<FunctionCosts> graph(profile.functions.size());
  std::vector<Cost> total = self;
  // Children come after their parents, so a stack's total is complete when the loop reaches it.
  for (auto stack = static_cast<Index>(profile.stacks.size()) - 1; stack >= 0; --stack) {
    const auto [parent, location] = profile.stacks[stack];
    const Ref<Function> function = LeafFunction(profile, stack);
    if (self[stack].wall_ns > 0) graph[function].self[location] += self[stack];
    if (parent == kNone || total[stack].wall_ns == 0) continue;
    total[parent] += total[stack];
    Cost& edge =
        graph[LeafFunction(profile, parent)].calls[{profile.stacks[parent].location, function}];
    if (!is_recursive[stack]) edge += total[stack];
  }
  return graph;
}

}  // namespace sampler::exporting
