// Who started whom.
#pragma once

#include "analysis/profile/stacks.h"

namespace sampler {

struct ProcessBranch {
  Ref<Process> process;
  std::int64_t depth = 0;
  Weight total = 0;  // With all below it.
};

// Each process before its children, and the heaviest of those first. A program that came by exec
// stands below the one that it replaced. A process whose parent has no profile stands at the top.
std::vector<ProcessBranch> ProcessTree(const Profile& profile, const std::vector<Weight>& weights);

}  // namespace sampler
