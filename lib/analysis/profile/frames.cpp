#include "analysis/profile/frames.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "analysis/profile/compact.h"

namespace sampler {
namespace {

// Visits each index of a stack that is outside the table of stacks itself.
template <typename Visit>
void ForEachStackInUse(Profile& profile, const Visit& visit) {
  const auto visit_if_any = [&](Index& stack) {
    if (stack != kNone) visit(stack);
  };
  for (Sample& sample : profile.samples) visit(sample.stack);
  for (Wait& wait : profile.waits) visit_if_any(wait.holder_stack);
  for (Call& call : profile.calls) visit_if_any(call.stack);
  for (Deadlock& deadlock : profile.deadlocks) {
    for (Deadlock::Member& member : deadlock.members) visit_if_any(member.stack);
  }
}

void DropUnusedStacks(Profile& profile) {
  std::vector<bool> used(profile.stacks.size());
  ForEachStackInUse(profile, [&](Index stack) {
    for (; stack != kNone && !used[stack]; stack = profile.stacks[stack].parent) used[stack] = true;
  });
  const std::vector<Index> new_index = KeepRows(profile.stacks, used);
  for (Stack& stack : profile.stacks) {
    if (stack.parent != kNone) stack.parent = new_index[stack.parent];
  }
  ForEachStackInUse(profile, [&](Index& stack) { stack = new_index[stack]; });
}

}  // namespace

void ReplaceFrames(Profile& profile, const std::vector<std::vector<Index>>& replacements) {
  const std::vector<Stack> old_stacks = std::exchange(profile.stacks, {});
  absl::flat_hash_map<std::pair<Index, Index>, Index> known;
  const auto extend = [&](Index parent, Index location) {
    const auto [entry, is_new] = known.try_emplace({parent, location}, profile.stacks.size());
    if (is_new) profile.stacks.push_back({.parent = parent, .location = location});
    return entry->second;
  };

  std::vector<Index> new_stack(old_stacks.size());
  std::vector<Index> root_location(old_stacks.size());
  for (std::size_t index = 0; index < old_stacks.size(); ++index) {
    const auto [parent, location] = old_stacks[index];
    Index stack = parent == kNone ? kNone : new_stack[parent];
    for (const Index replacement : replacements[location]) stack = extend(stack, replacement);
    new_stack[index] = stack;
    root_location[index] = parent == kNone ? location : root_location[parent];
  }
  ForEachStackInUse(profile, [&](Index& stack) {
    stack = new_stack[stack] != kNone ? new_stack[stack] : extend(kNone, root_location[stack]);
  });
  DropUnusedCode(profile);
}

void FoldInlinedFrames(Profile& profile, const std::vector<bool>& spared) {
  if (std::ranges::none_of(profile.locations, &Location::inlined)) return;
  std::vector<std::vector<Index>> replacements(profile.locations.size());
  for (Index index = 0; index < std::ssize(profile.locations); ++index) {
    const Location& location = profile.locations[index];
    const bool is_spared = !spared.empty() && spared[location.function];
    if (!location.inlined || is_spared) replacements[index] = {index};
  }
  ReplaceFrames(profile, replacements);
}

void DropUnusedCode(Profile& profile) {
  DropUnusedStacks(profile);
  DropUnreferenced(profile.locations, [&](const auto& visit) {
    for (Stack& stack : profile.stacks) visit(stack.location);
  });
  DropUnreferenced(profile.functions, [&](const auto& visit) {
    for (Location& location : profile.locations) visit(location.function);
  });
  DropUnreferenced(profile.files, [&](const auto& visit) {
    for (Location& location : profile.locations) visit(location.file);
  });
}

}  // namespace sampler
