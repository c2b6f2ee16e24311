// Walks and sums over the tree of stacks.
#pragma once

#include <span>
#include <string>
#include <vector>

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

// For each stack, whether any of its frames is of a function that `functions` marks.
std::vector<bool> StacksThrough(const Profile& profile, const std::vector<bool>& functions);

// An amount in the unit of some measure.
using Weight = std::int64_t;

// For each stack, its own weight and that of all stacks below it.
std::vector<Weight> TotalByStack(const Profile& profile, std::vector<Weight> self_by_stack);

// Groups of locations are such things as functions, lines or modules. `group_of_location` holds a
// number below `group_count`, or kNone, for each location.
std::vector<Index> FunctionOfEachLocation(const Profile& profile);

// For each stack, whether the group of its innermost frame is also further out.
std::vector<bool> FindRecursion(const Profile& profile, std::span<const Index> group_of_location,
                                std::size_t group_count);

struct SelfAndTotal {
  Weight self = 0;
  Weight total = 0;  // A group that is on a stack several times counts once.
};

// Takes time linear in the tree of stacks.
std::vector<SelfAndTotal> SumByGroup(const Profile& profile,
                                     const std::vector<Weight>& self_by_stack,
                                     std::span<const Index> group_of_location,
                                     std::size_t group_count);

}  // namespace sampler
