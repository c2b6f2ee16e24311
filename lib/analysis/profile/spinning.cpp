#include "analysis/profile/spinning.h"

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/profile/references.h"
#include "analysis/profile/thread_state.h"

namespace sampler {
namespace {

// The few other instructions of a busy wait lie this close to its pause.
constexpr std::uint64_t kLoopBytes = 16;

}  // namespace

std::vector<bool> SpinningSamples(const Profile& profile) {
  const std::vector<bool> is_spinning_mode = RowsWhere(profile.cpu_modes, [](const CpuMode& mode) {
    return mode.spinning || mode.cause == "sched_yield";
  });
  if (std::ranges::count(is_spinning_mode, true) == 0)
    return std::vector<bool>(profile.samples.size());

  const auto place_of = [&](const Location& location) {
    return std::pair(Index{profile.functions[location.function].module}, location.offset);
  };
  std::set<std::pair<Index, std::uint64_t>> pauses;
  for (const Sample& sample : profile.samples) {
    if (sample.cpu_mode == kNone || !profile.cpu_modes[sample.cpu_mode].spinning) continue;
    pauses.insert(place_of(profile.locations[profile.stacks[sample.stack].location]));
  }
  const std::vector<bool> is_in_loop = RowsWhere(profile.locations, [&](const Location& location) {
    const auto [module, offset] = place_of(location);
    const auto near = pauses.lower_bound({module, offset - std::min(offset, kLoopBytes)});
    // Offset 0 is that of a frame with no place in the code, such as [incomplete].
    return offset != 0 && near != pauses.end() && *near <= std::pair(module, offset + kLoopBytes);
  });
  return RowsWhere(profile.samples, [&](const Sample& sample) {
    return IsRunning(sample) && (is_in_loop[profile.stacks[sample.stack].location] ||
                                 (sample.cpu_mode != kNone && is_spinning_mode[sample.cpu_mode]));
  });
}

}  // namespace sampler
