// Stacks as call paths. Those that differ only in their call sites lead to one node:
//
//   main:3;solve:10  and  main:7;solve:12  ->  main;solve
#pragma once

#include <absl/container/flat_hash_map.h>

#include "analysis/profile/stacks.h"

namespace sampler {

class FunctionTree {
 public:
  struct Node {
    Index parent = kNone;  // An earlier node.
    Ref<Function> function = 0;
  };

  // An empty tree, for paths that are not simply those of one profile's stacks.
  FunctionTree() = default;
  explicit FunctionTree(const Profile& profile);

  // The node for a call of `function` from `parent`, which is added if new.
  Index Extend(Index parent, Ref<Function> function);

  const std::vector<Node>& nodes() const { return nodes_; }
  Index NodeOf(Ref<Stack> stack) const { return node_of_stack_[stack]; }
  std::vector<Weight> SelfByNode(const std::vector<Weight>& self_by_stack) const;

  // The functions from the root to a node.
  std::vector<Index> PathTo(Index node) const;

 private:
  std::vector<Node> nodes_;
  std::vector<Index> node_of_stack_;
  absl::flat_hash_map<std::pair<Index, Index>, Index> known_;
};

}  // namespace sampler
