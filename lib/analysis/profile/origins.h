// Each process counts time from its own start. These put several on one axis.
#pragma once

#include <vector>

#include "analysis/profile/profile.h"

namespace sampler {

// Call before removing processes, so that the times of the others don't move.
void RememberRunStarts(Profile& profile);

// For each process, how long after the first one of its run it started: the axis of --from and
// --to.
std::vector<Nanoseconds> OffsetsInRun(const Profile& profile);

// The same, after the first process of all runs.
std::vector<Nanoseconds> OffsetsInProfile(const Profile& profile);

}  // namespace sampler
