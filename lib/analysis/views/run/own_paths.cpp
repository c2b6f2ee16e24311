#include "analysis/views/run/own_paths.h"

#include <absl/strings/str_join.h>

#include "analysis/views/run/system_code.h"

namespace sampler {

OwnPaths::OwnPaths(const Profile& profile) : profile_(profile) {
  const std::vector<bool> is_system = SystemFunctions(profile);
  struct Walk {
    Index so_far = kNone;    // From the first frame of the program's own, or else from the root.
    Index last_own = kNone;  // Up to the last such frame.
  };
  std::vector<Walk> walks;
  walks.reserve(profile.stacks.size());
  for (const Stack& stack : profile.stacks) {
    const Ref<Function> function = profile.locations[stack.location].function;
    Walk walk = stack.parent == kNone ? Walk() : walks[stack.parent];
    if (StartsTheProgram(profile.functions[function])) walk = {};
    const bool is_first_own = !is_system[function] && walk.last_own == kNone;
    walk.so_far = tree_.Extend(is_first_own ? kNone : walk.so_far, function);
    if (!is_system[function]) walk.last_own = walk.so_far;
    walks.push_back(walk);
    // [incomplete] alone would say less than the system's frames below it.
    const bool has_own = walk.last_own != kNone &&
                         profile.functions[tree_.nodes()[walk.last_own].function].module != kNone;
    path_of_stack_.push_back(has_own ? walk.last_own : walk.so_far);
  }
}

std::string OwnPaths::Text(Index path) const {
  if (path == kNone) return "[unknown]";
  std::vector<std::string> names;
  for (const Index function : tree_.PathTo(path))
    names.push_back(profile_.functions[function].name);
  return absl::StrJoin(names, ";");
}

}  // namespace sampler
