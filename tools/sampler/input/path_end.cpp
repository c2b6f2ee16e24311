#include "input/path_end.h"

#include <absl/strings/str_join.h>

#include "analysis/filter/matching.h"
#include "analysis/filter/slow_passes.h"
#include "analysis/measure/critical_time.h"
#include "analysis/path/choose.h"

namespace sampler {
namespace {

absl::Status ChoosePathOfSlowPasses(const Filters& filters, Profile& profile) {
  if (profile.path_steps.empty()) {
    profile.critical_path.clear();
    if (filters.measure != &kCriticalTime) return absl::OkStatus();
    return Error("--slower-than: a filtered profile has only one path left");
  }
  const auto things = FindSlowPasses(profile, ListItems(filters.slower_than));
  if (!things.ok()) return Error("--slower-than: ", things.status().message());
  PathEnds ends{.passes = std::vector<Pass>()};
  for (const TimedThing& thing : *things) {
    std::ranges::copy(thing.slow_passes, std::back_inserter(*ends.passes));
  }
  ChooseCriticalPath(profile, ends);
  return absl::OkStatus();
}

}  // namespace

absl::Status ChoosePathByFlags(const std::vector<std::string>& path_end, Filters& filters,
                               Profile& profile) {
  const bool is_measured = filters.measure == &kCriticalTime;
  if (profile.path_steps.empty()) {
    if (profile.critical_path.empty() && (is_measured || !path_end.empty())) {
      return Error(
          "this profile has no critical path; record one with --critical-path, or "
          "SAMPLER_CRITICAL_PATH=1");
    }
    if (!path_end.empty()) return Error("--path-end: a filtered profile has only one path left");
  }
  if (!filters.slower_than.empty()) {
    if (!path_end.empty())
      return Error("--path-end and --slower-than each choose where the path ends");
    return ChoosePathOfSlowPasses(filters, profile);
  }
  std::string flag = "--path-end";
  std::vector<std::string> names = path_end;
  if (names.empty() && is_measured && !filters.threads.empty() && !HasEndsOfItsOwn(profile)) {
    flag = "--thread";
    names = std::exchange(filters.threads, {});
  }
  PathEnds ends;
  if (!names.empty()) {
    const Match match = MatchThreads(profile, ListItems(names));
    if (!match.any && match.misses.empty()) return Error(flag, " needs a value");
    if (!match.any) return Error(flag, ": ", absl::StrJoin(match.misses, "; "));
    ends.threads = match.rows;
  }
  ChooseCriticalPath(profile, ends);
  return absl::OkStatus();
}

}  // namespace sampler
