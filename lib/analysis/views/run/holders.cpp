#include "analysis/views/run/holders.h"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <map>

namespace sampler {
namespace {

// A function's callers are told apart only if one of them stands for this much of it.
constexpr Nanoseconds kLeastCallerDivisor = 4;

struct Member {
  Index wait;
  Index rest;  // The part of its holder's path that the group doesn't share.
  Nanoseconds wait_ns;
};

struct Group {
  std::vector<Index> shared;  // Innermost first.
  std::vector<Member> members;
  Nanoseconds wait_ns = 0;
  Nanoseconds rival_ns = 0;  // Of the next lighter group.
};

// By the next function outwards, the heaviest first. Paths that end here share no more.
std::vector<Group> SplitByCaller(const Group& group, const FunctionTree& tree) {
  std::map<Index, Group> by_function;
  for (Member member : group.members) {
    const Index function = member.rest == kNone ? kNone : Index{tree.nodes()[member.rest].function};
    if (function != kNone) member.rest = tree.nodes()[member.rest].parent;
    by_function[function].members.push_back(member);
    by_function[function].wait_ns += member.wait_ns;
  }
  std::vector<Group> parts;
  for (auto& [function, part] : by_function) {
    part.shared = group.shared;
    if (function != kNone) part.shared.push_back(function);
    parts.push_back(std::move(part));
  }
  std::ranges::stable_sort(parts, std::greater(), &Group::wait_ns);
  for (std::size_t part = 0; part < parts.size(); ++part) {
    parts[part].rival_ns = part + 1 < parts.size() ? parts[part + 1].wait_ns : 0;
  }
  return parts;
}

bool IsWorthSplitting(const Group& group, const std::vector<Group>& parts) {
  if (parts.size() == 1) return parts[0].shared.size() > group.shared.size();
  if (group.shared.empty()) return true;
  const auto is_recursion = [&](const Group& part) {
    return part.shared.size() > group.shared.size() &&
           std::ranges::count(group.shared, part.shared.back()) > 0;
  };
  return parts[0].wait_ns >= std::max(group.rival_ns, group.wait_ns / kLeastCallerDivisor) &&
         std::ranges::none_of(parts, is_recursion);
}

}  // namespace

Holders::Holders(const Profile& profile, const OwnPaths& paths)
    : profile_(profile), group_of_wait_(profile.waits.size(), kNone) {
  std::vector<Nanoseconds> wait_ns(profile.waits.size());
  for (const Sample& sample : profile.samples) {
    if (sample.wait != kNone) wait_ns[sample.wait] += sample.duration_ns;
  }
  std::map<Index, Group> by_lock;
  for (Index index = 0; index < std::ssize(profile.waits); ++index) {
    const Wait& wait = profile.waits[index];
    if (wait.holder_stack == kNone) continue;
    by_lock[wait.lock].members.push_back({index, paths.Of(wait.holder_stack), wait_ns[index]});
  }
  std::vector<Group> pending;
  pending.reserve(by_lock.size());
  for (auto& [lock, group] : by_lock) pending.push_back(std::move(group));
  while (!pending.empty()) {
    const Group group = std::move(pending.back());
    pending.pop_back();
    std::vector<Group> parts = SplitByCaller(group, paths.tree());
    if (IsWorthSplitting(group, parts)) {
      parts[0].rival_ns = std::max(parts[0].rival_ns, group.rival_ns);
      std::ranges::move(parts, std::back_inserter(pending));
      continue;
    }
    for (const Member& member : group.members) {
      group_of_wait_[member.wait] = static_cast<Index>(groups_.size());
    }
    groups_.emplace_back(group.shared.rbegin(), group.shared.rend());
  }
}

std::string Holders::Text(Index group) const {
  if (group == kNone) return "[unknown]";
  return absl::StrJoin(groups_[group], ";", [&](std::string* text, Index function) {
    text->append(profile_.functions[function].name);
  });
}

}  // namespace sampler
