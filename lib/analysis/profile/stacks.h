// Walks and sums over the tree of stacks.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/profile/clock.h"
#include "analysis/profile/profile.h"

namespace sampler {

// The function of a stack's innermost frame.
inline Ref<Function> LeafFunction(const Profile& profile, Ref<Stack> stack) {
  return profile.locations[profile.stacks[stack].location].function;
}

// The locations of a stack, root first. Empty for kNone.
std::vector<Index> FramesOf(const Profile& profile, Ref<Stack> stack);

// The function names of a stack, root first: "main;a;b".
std::string CallPath(const Profile& profile, Ref<Stack> stack);

// For each stack, the time of the samples that have exactly that stack.
std::vector<Nanoseconds> SelfTimeByStack(const Profile& profile, Clock clock);

// For each stack, its own time and that of all stacks below it.
std::vector<Nanoseconds> TotalTimeByStack(const Profile& profile,
                                          std::vector<Nanoseconds> self_by_stack);

struct SelfAndTotal {
  Nanoseconds self_ns = 0;
  Nanoseconds total_ns = 0;  // A group that is on a stack several times counts once.
};

// Sums time by groups of locations, such as lines or modules, in time linear in the stack tree.
// `group_of_location` holds a number below `group_count`, or kNone, for each location.
std::vector<SelfAndTotal> TimeByGroup(const Profile& profile,
                                      const std::vector<Nanoseconds>& self_by_stack,
                                      std::span<const Index> group_of_location,
                                      std::size_t group_count);

// One entry for each of profile.functions.
std::vector<SelfAndTotal> TimeByFunction(const Profile& profile, Clock clock);

}  // namespace sampler
