// The moments at which the heap's levels are taken: one for each process, within its phases.
#pragma once

#include <optional>
#include <vector>

#include "analysis/profile/heap_blocks.h"

namespace sampler {

// By process. One that has no phase has none. Nor has one whose memory doesn't count because exec
// has put another program in its place.
using Moments = std::vector<std::optional<Nanoseconds>>;

Moments LastMoments(const Profile& profile);

// Of the blocks, or else of the mappings. Of programs that follow each other by exec, only the
// highest has one.
Moments HighestMoments(const Profile& profile, bool of_mappings);

// Where that share of each process's time has passed.
Moments MomentsAtShare(const Profile& profile, double share);

inline bool IsAliveAt(const Profile& profile, const HeapBlock& block, const Moments& moments) {
  const std::optional<Nanoseconds>& moment = moments[profile.phases[block.phase].process];
  return moment && IsAliveAt(profile, block, *moment);
}

}  // namespace sampler
