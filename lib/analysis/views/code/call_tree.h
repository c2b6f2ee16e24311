// Stacks merged into a tree of functions, from the roots down or from the leaves up.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/profile/profile.h"
#include "analysis/profile/stacks.h"

namespace sampler {

struct TreeOptions {
  static constexpr double kDefaultMinPercent = 0.5;

  bool invert = false;
  double min_percent = kDefaultMinPercent;  // Smaller branches are pruned.
  std::optional<std::int64_t> levels;
};

struct TreeNode {
  Index parent = kNone;
  Ref<Function> function = kNone;  // kNone for pruned branches that together are not small.
  std::int32_t pruned_branches = 0;
  std::int32_t depth = 0;
  SelfAndTotal cost;  // In an inverted tree only the roots have self time.
};

// The nodes in reading order: each before its children, and larger siblings first. A function that
// calls itself directly is one node. An inverted branch ends at main, since the same start-up
// code is above it every time. The work grows with the part of the tree that is not pruned.
std::vector<TreeNode> BuildCallTree(const Profile& profile,
                                    const std::vector<Weight>& self_by_stack,
                                    const TreeOptions& options);

}  // namespace sampler
