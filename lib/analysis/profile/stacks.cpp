#include "analysis/profile/stacks.h"

#include <algorithm>
#include <utility>

namespace sampler {

std::vector<Index> FramesOf(const Profile& profile, Ref<Stack> stack) {
  std::vector<Index> frames;
  for (; stack != kNone; stack = profile.stacks[stack].parent) {
    frames.push_back(profile.stacks[stack].location);
  }
  std::reverse(frames.begin(), frames.end());
  return frames;
}

std::string CallPath(const Profile& profile, Ref<Stack> stack) {
  std::string path;
  for (const Ref<Location> location : FramesOf(profile, stack)) {
    if (!path.empty()) path += ';';
    path += profile.functions[profile.locations[location].function].name;
  }
  return path;
}

std::vector<bool> StacksThrough(const Profile& profile, const std::vector<bool>& functions) {
  std::vector<bool> through(profile.stacks.size());
  for (Ref<Stack> stack = 0; stack < std::ssize(profile.stacks); ++stack) {
    const Index parent = profile.stacks[stack].parent;
    through[stack] =
        functions[LeafFunction(profile, stack)] || (parent != kNone && through[parent]);
  }
  return through;
}

std::vector<Weight> TotalByStack(const Profile& profile, std::vector<Weight> self_by_stack) {
  for (std::size_t stack = profile.stacks.size(); stack-- > 0;) {
    const Index parent = profile.stacks[stack].parent;
    if (parent != kNone) self_by_stack[parent] += self_by_stack[stack];
  }
  return self_by_stack;
}

std::vector<Index> FunctionOfEachLocation(const Profile& profile) {
  std::vector<Index> functions;
  functions.reserve(profile.locations.size());
  for (const Location& location : profile.locations) functions.push_back(location.function);
  return functions;
}

// Walks the tree depth first, knowing how often each group is on the current path.
std::vector<bool> FindRecursion(const Profile& profile, std::span<const Index> group_of_location,
                                std::size_t group_count) {
  std::vector<Index> first_child(profile.stacks.size(), kNone);
  std::vector<Index> next_sibling(profile.stacks.size(), kNone);
  Index first_root = kNone;
  for (Ref<Stack> stack = 0; stack < std::ssize(profile.stacks); ++stack) {
    const Index parent = profile.stacks[stack].parent;
    next_sibling[stack] = std::exchange(parent == kNone ? first_root : first_child[parent], stack);
  }

  std::vector<bool> recurs(profile.stacks.size());
  std::vector<std::int32_t> frames_on_path(group_count);
  const auto group_of = [&](Ref<Stack> stack) {
    return group_of_location[profile.stacks[stack].location];
  };
  for (Ref<Stack> stack = first_root; stack != kNone;) {
    if (const Index group = group_of(stack); group != kNone)
      recurs[stack] = frames_on_path[group]++ > 0;
    Index next = first_child[stack];
    for (; next == kNone && stack != kNone; stack = profile.stacks[stack].parent) {
      if (const Index group = group_of(stack); group != kNone) --frames_on_path[group];
      next = next_sibling[stack];
    }
    stack = next;
  }
  return recurs;
}

std::vector<SelfAndTotal> SumByGroup(const Profile& profile,
                                     const std::vector<Weight>& self_by_stack,
                                     std::span<const Index> group_of_location,
                                     std::size_t group_count) {
  const std::vector<Weight> total_by_stack = TotalByStack(profile, self_by_stack);
  const std::vector<bool> recurs = FindRecursion(profile, group_of_location, group_count);
  std::vector<SelfAndTotal> sums(group_count);
  for (std::size_t stack = 0; stack < profile.stacks.size(); ++stack) {
    const Index group = group_of_location[profile.stacks[stack].location];
    if (group == kNone) continue;
    sums[group].self += self_by_stack[stack];
    if (!recurs[stack]) sums[group].total += total_by_stack[stack];
  }
  return sums;
}

}  // namespace sampler
