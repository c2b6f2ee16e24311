// The stage that limits a pipeline. A stage is the threads that share a name and a main function.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/profile/profile.h"

namespace sampler {

struct PathStage {
  std::string name;      // Such as "thread worker", or "4 threads worker-*".
  std::string function;  // Where most of its time goes.
  double percent = 0;    // Of the path; for a waiter, of its life that it was blocked.
};

struct PathLimit {
  PathStage stage;
  std::vector<PathStage> waiters;  // The stages that it wakes most, the busiest first.
};

// Empty if no stage has most of the path, or there is only one.
std::optional<PathLimit> FindPathLimit(const Profile& profile);

}  // namespace sampler
