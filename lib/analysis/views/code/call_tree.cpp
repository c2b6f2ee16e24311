#include "analysis/views/code/call_tree.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "analysis/profile/function_tree.h"

namespace sampler {
namespace {

// A node of the function tree, and the weight that passes through it on its way along a branch.
struct Strand {
  Index node = 0;
  Weight weight = 0;
};

struct Branch {
  TreeNode node;
  std::vector<Strand> strands;
};

class TreeBuilder {
 public:
  TreeBuilder(const Profile& profile, const std::vector<Weight>& self_by_stack,
              const TreeOptions& options)
      : profile_(profile), tree_(profile), options_(options) {
    std::vector<Weight> weights = tree_.SelfByNode(self_by_stack);
    if (!options.invert) callees_.resize(weights.size());
    // Children come after their parents, so a node's total is complete when the loop reaches it.
    for (auto node = static_cast<Index>(weights.size()); node-- > 0;) {
      if (weights[node] == 0) continue;
      const Index parent = options.invert ? kNone : tree_.nodes()[node].parent;
      (parent == kNone ? roots_ : callees_[parent]).push_back({node, weights[node]});
      if (parent != kNone) weights[parent] += weights[node];
    }
    const Weight total = std::reduce(self_by_stack.begin(), self_by_stack.end());
    least_ = static_cast<double>(total) * options.min_percent / 100;
  }

  std::vector<TreeNode> Build() && {
    Queue(GroupByFunction(roots_), kNone, 0);
    while (!waiting_.empty()) {
      Branch branch = std::move(waiting_.back());
      waiting_.pop_back();
      TreeNode& node = nodes_.emplace_back(branch.node);
      if (node.function == kNone) continue;

      const std::vector<Strand> next = NextStrands(std::move(branch));
      if (!options_.invert || node.depth == 0) node.cost.self = node.cost.total;
      for (const Strand& strand : next) {
        if (!options_.invert) node.cost.self -= strand.weight;
      }
      if (options_.levels && node.depth + 1 >= *options_.levels) continue;
      if (options_.invert && profile_.functions[node.function].name == "main") continue;
      Queue(GroupByFunction(next), static_cast<Index>(nodes_.size() - 1), node.depth + 1);
    }
    return std::move(nodes_);
  }

 private:
  // Where the branch's strands lead once they leave its function.
  std::vector<Strand> NextStrands(Branch branch) const {
    std::vector<Strand> next;
    const auto follow = [&](const Strand& strand) {
      const bool recurses = tree_.nodes()[strand.node].function == branch.node.function;
      (recurses ? branch.strands : next).push_back(strand);
    };
    while (!branch.strands.empty()) {
      const Strand strand = branch.strands.back();
      branch.strands.pop_back();
      if (!options_.invert) {
        std::ranges::for_each(callees_[strand.node], follow);
      } else if (const Index caller = tree_.nodes()[strand.node].parent; caller != kNone) {
        follow({caller, strand.weight});
      }
    }
    return next;
  }

  // Largest first.
  std::vector<Branch> GroupByFunction(const std::vector<Strand>& strands) const {
    std::map<Index, Branch> by_function;
    for (const Strand& strand : strands) {
      const Ref<Function> function = tree_.nodes()[strand.node].function;
      Branch& branch = by_function[function];
      branch.node.function = function;
      branch.node.cost.total += strand.weight;
      branch.strands.push_back(strand);
    }
    std::vector<Branch> branches;
    branches.reserve(by_function.size());
    for (auto& [function, branch] : by_function) branches.push_back(std::move(branch));
    std::ranges::stable_sort(branches, std::greater(),
                             [](const Branch& branch) { return branch.node.cost.total; });
    return branches;
  }

  bool IsSmall(const TreeNode& node) const { return static_cast<double>(node.cost.total) < least_; }

  void Queue(std::vector<Branch> branches, Index parent, std::int32_t depth) {
    TreeNode pruned;
    for (; !branches.empty() && IsSmall(branches.back().node); branches.pop_back()) {
      pruned.pruned_branches += 1;
      pruned.cost.total += branches.back().node.cost.total;
    }
    if (pruned.pruned_branches > 0 && !IsSmall(pruned)) branches.push_back({.node = pruned});
    for (; !branches.empty(); branches.pop_back()) {
      branches.back().node.parent = parent;
      branches.back().node.depth = depth;
      waiting_.push_back(std::move(branches.back()));
    }
  }

  const Profile& profile_;
  const FunctionTree tree_;
  const TreeOptions& options_;
  double least_ = 0;
  std::vector<Strand> roots_;
  std::vector<std::vector<Strand>> callees_;  // By node of tree_.
  std::vector<Branch> waiting_;               // The next to be read is last.
  std::vector<TreeNode> nodes_;
};

}  // namespace

std::vector<TreeNode> BuildCallTree(const Profile& profile,
                                    const std::vector<Weight>& self_by_stack,
                                    const TreeOptions& options) {
  return TreeBuilder(profile, self_by_stack, options).Build();
}

}  // namespace sampler
