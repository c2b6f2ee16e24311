#include "analysis/profile/frames.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "analysis/profile/references.h"

namespace sampler {

void ReplaceFrames(Profile& profile, const std::vector<std::vector<Index>>& replacements) {
  const std::vector<Stack> old_stacks = std::exchange(profile.stacks, {});
  absl::flat_hash_map<std::pair<Index, Index>, Index> known;
  const auto extend = [&](Index parent, Ref<Location> location) {
    const auto [entry, is_new] = known.try_emplace({parent, location}, profile.stacks.size());
    if (is_new) profile.stacks.push_back({.parent = parent, .location = location});
    return entry->second;
  };

  std::vector<Index> new_stack(old_stacks.size());
  std::vector<Ref<Location>> root_location(old_stacks.size());
  for (std::size_t index = 0; index < old_stacks.size(); ++index) {
    const auto [parent, location] = old_stacks[index];
    Ref<Stack> stack = parent == kNone ? kNone : new_stack[parent];
    for (const Index replacement : replacements[location]) stack = extend(stack, replacement);
    new_stack[index] = stack;
    root_location[index] = parent == kNone ? location : root_location[parent];
  }
  ForEachReferenceTo<Stack>(profile, [&](Ref<Stack>& stack) {
    stack = new_stack[stack] != kNone ? new_stack[stack] : extend(kNone, root_location[stack]);
  });
  DropUnusedCode(profile);
}

void FoldInlinedFrames(Profile& profile, const std::vector<bool>& spared) {
  if (std::ranges::none_of(profile.locations, &Location::inlined)) return;
  std::vector<std::vector<Index>> replacements(profile.locations.size());
  for (Ref<Location> index = 0; index < std::ssize(profile.locations); ++index) {
    const Location& location = profile.locations[index];
    const bool is_spared = !spared.empty() && spared[location.function];
    if (!location.inlined || is_spared) replacements[index] = {index};
  }
  ReplaceFrames(profile, replacements);
}

void MergeEqualStacks(Profile& profile) {
  std::vector<std::vector<Index>> unchanged(profile.locations.size());
  for (Index index = 0; index < std::ssize(unchanged); ++index) unchanged[index] = {index};
  ReplaceFrames(profile, unchanged);
}

void DropUnusedCode(Profile& profile) {
  DropUnreferenced<Stack>(profile);
  DropUnreferenced<Location>(profile);
  DropUnreferenced<Function>(profile);
  DropUnreferenced<SourceFile>(profile);
}

}  // namespace sampler
