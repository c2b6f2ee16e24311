#include "analysis/views/code/call_tree.h"

#include <algorithm>
#include <map>

namespace sampler {
namespace {

// A frame of some stacks, and the time that passes through it on its way along a branch.
struct Strand {
  Ref<Stack> stack = 0;
  Nanoseconds time_ns = 0;
};

struct Branch {
  TreeNode node;
  std::vector<Strand> strands;
};

class TreeBuilder {
 public:
  TreeBuilder(const Profile& profile, const std::vector<Nanoseconds>& self_by_stack,
              const TreeOptions& options)
      : profile_(profile), options_(options) {
    const std::vector<Nanoseconds> times =
        options.invert ? self_by_stack : TotalTimeByStack(profile, self_by_stack);
    if (!options.invert) callees_.resize(times.size());
    Nanoseconds total_ns = 0;
    for (Ref<Stack> stack = 0; stack < std::ssize(times); ++stack) {
      total_ns += self_by_stack[stack];
      if (times[stack] == 0) continue;
      const Index parent = profile.stacks[stack].parent;
      (options.invert || parent == kNone ? roots_ : callees_[parent])
          .push_back({stack, times[stack]});
    }
    min_ns_ = static_cast<double>(total_ns) * options.min_percent / 100;
  }

  std::vector<TreeNode> Build() && {
    Queue(GroupByFunction(roots_), kNone, 0);
    while (!waiting_.empty()) {
      Branch branch = std::move(waiting_.back());
      waiting_.pop_back();
      TreeNode& node = nodes_.emplace_back(branch.node);
      if (node.function == kNone) continue;

      const std::vector<Strand> next = NextStrands(std::move(branch));
      if (!options_.invert || node.depth == 0) node.time.self_ns = node.time.total_ns;
      for (const Strand& strand : next) {
        if (!options_.invert) node.time.self_ns -= strand.time_ns;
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
      const bool recurses = LeafFunction(profile_, strand.stack) == branch.node.function;
      (recurses ? branch.strands : next).push_back(strand);
    };
    while (!branch.strands.empty()) {
      const Strand strand = branch.strands.back();
      branch.strands.pop_back();
      if (!options_.invert) {
        std::ranges::for_each(callees_[strand.stack], follow);
      } else if (const Index caller = profile_.stacks[strand.stack].parent; caller != kNone) {
        follow({caller, strand.time_ns});
      }
    }
    return next;
  }

  // Largest first.
  std::vector<Branch> GroupByFunction(const std::vector<Strand>& strands) const {
    std::map<Index, Branch> by_function;
    for (const Strand& strand : strands) {
      const Ref<Function> function = LeafFunction(profile_, strand.stack);
      Branch& branch = by_function[function];
      branch.node.function = function;
      branch.node.time.total_ns += strand.time_ns;
      branch.strands.push_back(strand);
    }
    std::vector<Branch> branches;
    branches.reserve(by_function.size());
    for (auto& [function, branch] : by_function) branches.push_back(std::move(branch));
    std::ranges::stable_sort(branches, std::greater(),
                             [](const Branch& branch) { return branch.node.time.total_ns; });
    return branches;
  }

  bool IsSmall(const TreeNode& node) const {
    return static_cast<double>(node.time.total_ns) < min_ns_;
  }

  void Queue(std::vector<Branch> branches, Index parent, std::int32_t depth) {
    TreeNode pruned;
    for (; !branches.empty() && IsSmall(branches.back().node); branches.pop_back()) {
      pruned.pruned_branches += 1;
      pruned.time.total_ns += branches.back().node.time.total_ns;
    }
    if (pruned.pruned_branches > 0 && !IsSmall(pruned)) branches.push_back({.node = pruned});
    for (; !branches.empty(); branches.pop_back()) {
      branches.back().node.parent = parent;
      branches.back().node.depth = depth;
      waiting_.push_back(std::move(branches.back()));
    }
  }

  const Profile& profile_;
  const TreeOptions& options_;
  double min_ns_ = 0;
  std::vector<Strand> roots_;
  std::vector<std::vector<Strand>> callees_;  // By stack.
  std::vector<Branch> waiting_;               // The next to be read is last.
  std::vector<TreeNode> nodes_;
};

}  // namespace

std::vector<TreeNode> BuildCallTree(const Profile& profile,
                                    const std::vector<Nanoseconds>& self_by_stack,
                                    const TreeOptions& options) {
  return TreeBuilder(profile, self_by_stack, options).Build();
}

}  // namespace sampler
