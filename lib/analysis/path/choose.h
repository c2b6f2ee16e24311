// Chooses the critical path among the chains that were recorded: it is the one that leads to the
// end. docs/critical-path.md has the rules.
#pragma once

#include <optional>
#include <vector>

#include "analysis/profile/profile.h"

namespace sampler {

// With neither, each run's path ends at its exit, or else with its timed calls or its busiest
// thread.
struct PathEnds {
  std::vector<bool> threads;                // In each run, with the busiest of these.
  std::optional<std::vector<Pass>> passes;  // Each has a path of its own, and they add up.
};

// Whether each run with steps has ended by itself, unlike a window or a killed server.
bool HasEndsOfItsOwn(const Profile& profile);

// Sets critical_path, path_notes and path_gap_ns. It must come before any filter.
void ChooseCriticalPath(Profile& profile, const PathEnds& ends);

// A filter breaks the chains, and leaves only the chosen path right.
void DropChains(Profile& profile);

}  // namespace sampler
