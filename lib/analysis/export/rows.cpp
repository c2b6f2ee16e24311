#include "analysis/export/rows.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <map>
#include <utility>

namespace sampler::exporting {

std::string ProcessTitle(const Process& process) {
  if (!process.rank) return process.program;
  return absl::StrCat(process.program, " (rank ", *process.rank, ")");
}

std::string CommandOf(const Profile& profile) {
  return profile.processes.empty() ? "" : absl::StrJoin(profile.processes.front().command, " ");
}

const std::string& PathOf(const Module& module) {
  return module.path.empty() ? module.name : module.path;
}

std::vector<std::vector<Weighed>> TimelinesByThread(const Profile& profile,
                                                    const Measure& measure) {
  std::vector<std::vector<Weighed>> timelines(profile.threads.size());
  measure.weigh(profile, [&](const Sample& where, Weight weight) {
    timelines[where.thread].push_back({where, weight});
  });
  for (auto& timeline : timelines) {
    std::ranges::stable_sort(timeline, {}, [](const Weighed& row) { return row.where.time_ns; });
  }
  return timelines;
}

std::vector<Index> HomeFiles(const Profile& profile) {
  std::map<std::pair<Index, Index>, int> counts;
  std::vector<int> highest(profile.functions.size());
  std::vector<Index> homes(profile.functions.size(), kNone);
  for (const Location& location : profile.locations) {
    if (location.file == kNone) continue;
    const int count = ++counts[{location.function, location.file}];
    if (count > highest[location.function]) {
      highest[location.function] = count;
      homes[location.function] = location.file;
    }
  }
  return homes;
}

}  // namespace sampler::exporting
