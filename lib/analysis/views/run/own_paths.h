// Call paths as the program's author thinks of them, without the system's frames at either end:
//
//   _start;__libc_start_main;main;load;std::mutex::lock;pthread_mutex_lock  ->  main;load
//
// Stacks that differ only in call sites or in those frames share one path.
#pragma once

#include <string>
#include <vector>

#include "analysis/profile/function_tree.h"

namespace sampler {

class OwnPaths {
 public:
  explicit OwnPaths(const Profile& profile);

  // A number that stands for the stack's path; kNone for kNone.
  Index Of(Ref<Stack> stack) const { return stack == kNone ? kNone : path_of_stack_[stack]; }

  const FunctionTree& tree() const { return tree_; }

  // "main;load", or "[unknown]" for kNone.
  std::string Text(Index path) const;

 private:
  const Profile& profile_;
  FunctionTree tree_;
  std::vector<Index> path_of_stack_;
};

}  // namespace sampler
