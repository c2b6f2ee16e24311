#include <cmath>
#include <map>

#include "analysis/profile/references.h"
#include "analysis/profile/spinning.h"
#include "analysis/profile/stacks.h"
#include "analysis/profile/thread_state.h"
#include "analysis/symbolize/openmp.h"
#include "analysis/symbolize/openmp_code.h"

namespace sampler {
namespace {

// A region is unbalanced if its busiest thread does this much more than the mean, and if sampling
// can't explain that.
constexpr double kLeastExcess = 0.1;
constexpr double kStandardErrors = 3;

struct Work {
  Nanoseconds time_ns = 0;
  std::int64_t samples = 0;
};
using Team = std::map<Index, Work>;

// By process and region.
std::map<std::pair<Index, Index>, Team> TeamsOf(const Profile& profile) {
  const std::vector<bool> is_region = RowsWhere(profile.functions, IsRegion);
  std::vector<Index> region_of_stack;
  for (const Stack& stack : profile.stacks) {
    const Index function = profile.locations[stack.location].function;
    const Index outer = stack.parent == kNone ? kNone : region_of_stack[stack.parent];
    region_of_stack.push_back(is_region[function] ? function : outer);
  }
  const std::vector<bool> spins = SpinningSamples(profile);
  std::map<std::pair<Index, Index>, Team> teams;
  for (std::size_t row = 0; row < profile.samples.size(); ++row) {
    const Sample& sample = profile.samples[row];
    const Index region = region_of_stack[sample.stack];
    if (region == kNone) continue;
    Work& work = teams[{profile.threads[sample.thread].process, region}][sample.thread];
    if (!IsRunning(sample) || spins[row]) continue;
    work.time_ns += sample.duration_ns;
    work.samples += sample.count;
  }
  return teams;
}

}  // namespace

std::vector<UnbalancedRegion> FindUnbalancedRegions(const Profile& profile) {
  if (std::ranges::none_of(profile.functions, IsRegion)) return {};
  std::vector<UnbalancedRegion> regions;
  for (const auto& [key, team] : TeamsOf(profile)) {
    Work most;
    Nanoseconds sum_ns = 0;
    for (const auto& [thread, work] : team) {
      sum_ns += work.time_ns;
      if (work.time_ns > most.time_ns) most = work;
    }
    if (most.samples == 0) continue;
    const Nanoseconds mean_ns = sum_ns / std::ssize(team);
    const double excess = 1 - static_cast<double>(mean_ns) / static_cast<double>(most.time_ns);
    if (excess < std::max(kLeastExcess, kStandardErrors / std::sqrt(most.samples))) continue;
    regions.push_back(
        {profile.functions[key.second].name, std::ssize(team), most.time_ns, mean_ns});
  }
  std::ranges::stable_sort(regions, std::greater(), [](const UnbalancedRegion& region) {
    return region.most_ns - region.mean_ns;
  });
  return regions;
}

}  // namespace sampler
