#include "analysis/profile/function_tree.h"

#include <algorithm>

namespace sampler {

FunctionTree::FunctionTree(const Profile& profile) {
  for (const auto& [caller, location] : profile.stacks) {
    const Index parent = caller == kNone ? kNone : NodeOf(caller);
    node_of_stack_.push_back(Extend(parent, profile.locations[location].function));
  }
}

Index FunctionTree::Extend(Index parent, Ref<Function> function) {
  const auto [entry, is_new] = known_.try_emplace({parent, function}, nodes_.size());
  if (is_new) nodes_.push_back({parent, function});
  return entry->second;
}

std::vector<Weight> FunctionTree::SelfByNode(const std::vector<Weight>& self_by_stack) const {
  std::vector<Weight> sums(nodes_.size());
  for (Ref<Stack> stack = 0; stack < std::ssize(self_by_stack); ++stack) {
    sums[NodeOf(stack)] += self_by_stack[stack];
  }
  return sums;
}

std::vector<Index> FunctionTree::PathTo(Index node) const {
  std::vector<Index> path;
  for (; node != kNone; node = nodes_[node].parent) path.push_back(nodes_[node].function);
  std::reverse(path.begin(), path.end());
  return path;
}

}  // namespace sampler
