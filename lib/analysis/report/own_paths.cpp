#include "analysis/report/own_paths.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <array>

#include "format/function_name.h"

namespace sampler {
namespace {

constexpr auto kSystemModules = std::to_array<std::string_view>(
    {"libc.so", "libstdc++.so", "libc++.so", "ld-linux", "libsampler.so", format::kVdsoModule});

}  // namespace

bool IsSystemFunction(const Profile& profile, const Function& function) {
  if (function.module == kNone) return false;
  const std::string& module = profile.modules[function.module].name;
  if (std::ranges::any_of(kSystemModules, [&](auto name) { return module.starts_with(name); })) {
    return true;
  }
  const std::string& name = function.name;
  return name.starts_with("__gthread_") ||
         (name.find("std::") != std::string::npos && format::PlainName(name).starts_with("std::"));
}

OwnPaths::OwnPaths(const Profile& profile) : profile_(profile) {
  std::vector<bool> is_system;
  is_system.reserve(profile.functions.size());
  for (const Function& function : profile.functions) {
    is_system.push_back(IsSystemFunction(profile, function));
  }
  absl::flat_hash_map<std::pair<Index, Index>, Index> known;
  const auto extend = [&](Index parent, Index function) {
    const auto [entry, is_new] = known.try_emplace({parent, function}, nodes_.size());
    if (is_new) nodes_.push_back({parent, function});
    return entry->second;
  };

  struct Walk {
    Index so_far = kNone;    // From the first frame of the program's own, or else from the root.
    Index last_own = kNone;  // Up to the last such frame.
  };
  std::vector<Walk> walks;
  walks.reserve(profile.stacks.size());
  for (const Stack& stack : profile.stacks) {
    const Index function = profile.locations[stack.location].function;
    Walk walk = stack.parent == kNone ? Walk() : walks[stack.parent];
    // What calls this is _start, which lies in the program and may have no name.
    if (profile.functions[function].name.starts_with("__libc_start_main")) walk = {};
    const bool is_first_own = !is_system[function] && walk.last_own == kNone;
    walk.so_far = extend(is_first_own ? kNone : walk.so_far, function);
    if (!is_system[function]) walk.last_own = walk.so_far;
    walks.push_back(walk);
    path_of_stack_.push_back(walk.last_own == kNone ? walk.so_far : walk.last_own);
  }
}

std::string OwnPaths::Text(Index path) const {
  if (path == kNone) return "[unknown]";
  std::vector<std::string> names;
  for (; path != kNone; path = nodes_[path].parent) {
    names.push_back(profile_.functions[nodes_[path].function].name);
  }
  return absl::StrJoin(names.rbegin(), names.rend(), ";");
}

}  // namespace sampler
