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

std::vector<Nanoseconds> SelfTimeByStack(const Profile& profile, Clock clock) {
  std::vector<Nanoseconds> times(profile.stacks.size());
  for (const Sample& sample : profile.samples) {
    if (IsOnClock(sample, clock)) times[sample.stack] += sample.duration_ns;
  }
  return times;
}

std::vector<Nanoseconds> TotalTimeByStack(const Profile& profile,
                                          std::vector<Nanoseconds> self_by_stack) {
  for (std::size_t stack = profile.stacks.size(); stack-- > 0;) {
    const Index parent = profile.stacks[stack].parent;
    if (parent != kNone) self_by_stack[parent] += self_by_stack[stack];
  }
  return self_by_stack;
}

// Walks the tree depth first, knowing how often each group is on the current path. Only a group's
// outermost frame adds its subtree's time, which is how recursion counts once.
std::vector<SelfAndTotal> TimeByGroup(const Profile& profile,
                                      const std::vector<Nanoseconds>& self_by_stack,
                                      std::span<const Index> group_of_location,
                                      std::size_t group_count) {
  const std::vector<Nanoseconds> total_by_stack = TotalTimeByStack(profile, self_by_stack);
  std::vector<Index> first_child(profile.stacks.size(), kNone);
  std::vector<Index> next_sibling(profile.stacks.size(), kNone);
  Index first_root = kNone;
  for (Ref<Stack> stack = 0; stack < std::ssize(profile.stacks); ++stack) {
    const Index parent = profile.stacks[stack].parent;
    next_sibling[stack] = std::exchange(parent == kNone ? first_root : first_child[parent], stack);
  }

  std::vector<SelfAndTotal> times(group_count);
  std::vector<std::int32_t> frames_on_path(group_count);
  const auto group_of = [&](Ref<Stack> stack) {
    return group_of_location[profile.stacks[stack].location];
  };
  for (Ref<Stack> stack = first_root; stack != kNone;) {
    if (const Index group = group_of(stack); group != kNone) {
      times[group].self_ns += self_by_stack[stack];
      if (frames_on_path[group]++ == 0) times[group].total_ns += total_by_stack[stack];
    }
    Index next = first_child[stack];
    for (; next == kNone && stack != kNone; stack = profile.stacks[stack].parent) {
      if (const Index group = group_of(stack); group != kNone) --frames_on_path[group];
      next = next_sibling[stack];
    }
    stack = next;
  }
  return times;
}

std::vector<SelfAndTotal> TimeByFunction(const Profile& profile, Clock clock) {
  std::vector<Index> functions;
  functions.reserve(profile.locations.size());
  for (const Location& location : profile.locations) functions.push_back(location.function);
  return TimeByGroup(profile, SelfTimeByStack(profile, clock), functions, profile.functions.size());
}

}  // namespace sampler
