#include "analysis/export/call_graph.h"

#include "analysis/measure/measure.h"

namespace sampler::exporting {

Cost& Cost::operator+=(const Cost& more) {
  weights.resize(std::max(weights.size(), more.weights.size()));
  for (std::size_t index = 0; index < more.weights.size(); ++index)
    weights[index] += more.weights[index];
  samples += more.samples;
  return *this;
}

std::vector<FunctionCosts> BuildCallGraph(const Profile& profile,
                                          const std::vector<const Measure*>& measures) {
  std::vector<Cost> self(profile.stacks.size());
  for (std::size_t index = 0; index < measures.size(); ++index) {
    // The measures of a family weigh the same samples, or a part of them.
    std::vector<std::int64_t> samples(self.size());
    measures[index]->weigh(profile, [&](const Sample& where, Weight weight) {
      Cost& cost = self[where.stack];
      cost.samples = std::max(cost.samples, samples[where.stack] += where.count);
      if (weight == 0) return;
      cost.weights.resize(measures.size());
      cost.weights[index] += weight;
    });
  }

  const std::vector<bool> is_recursive =
      FindRecursion(profile, FunctionOfEachLocation(profile), profile.functions.size());
  std::vector<FunctionCosts> graph(profile.functions.size());
  std::vector<Cost> total = self;
  // Children come after their parents, so a stack's total is complete when the loop reaches it.
  for (auto stack = static_cast<Index>(profile.stacks.size()) - 1; stack >= 0; --stack) {
    const auto [parent, location] = profile.stacks[stack];
    const Ref<Function> function = LeafFunction(profile, stack);
    if (!self[stack].weights.empty()) graph[function].self[location] += self[stack];
    if (parent == kNone || total[stack].weights.empty()) continue;
    total[parent] += total[stack];
    Cost& edge =
        graph[LeafFunction(profile, parent)].calls[{profile.stacks[parent].location, function}];
    if (!is_recursive[stack]) edge += total[stack];
  }
  return graph;
}

}  // namespace sampler::exporting
