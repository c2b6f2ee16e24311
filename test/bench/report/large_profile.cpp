#include "large_profile.h"

#include <absl/strings/str_cat.h>

#include <random>

#include "base/units.h"
#include "support/synthetic.h"

namespace sampler::test {
namespace {

constexpr Index kSamplesPerStack = 10;
constexpr Index kStacksPerLocation = 4;
constexpr Index kLocationsPerFunction = 5;
constexpr Index kBusyThreads = 16;
constexpr Index kFramesAtRoot = 20;
constexpr std::uint64_t kBytesPerLocation = 32;
constexpr Nanoseconds kTickNs = 4 * base::kNsPerMs;

void AddCode(Profile& profile, Index stacks, std::mt19937& random) {
  const Index locations = stacks / kStacksPerLocation;
  for (Index location = 0; location < locations; ++location) {
    const std::uint64_t offset = location * kBytesPerLocation;
    if (location % kLocationsPerFunction == 0) {
      const std::string name = absl::StrCat("engine::Stage", location, "::Run(std::vector<int>&)");
      profile.functions.push_back({.name = name, .module = 0, .offset = offset});
    }
    profile.locations.push_back({.function = location / kLocationsPerFunction, .offset = offset});
  }
  for (Index stack = 0; stack < stacks; ++stack) {
    // A parent among the later half gives stacks of about 50 frames.
    const Index step = stack < kFramesAtRoot ? 0 : static_cast<Index>(random() % (stack / 2));
    profile.stacks.push_back(
        {.parent = stack - 1 - step, .location = static_cast<Index>(random() % locations)});
  }
}

}  // namespace

Profile LargeProfile(std::int64_t samples) {
  const Profile small = MakeProfile({"main 4ms"});
  Profile profile{.processes = small.processes, .phases = small.phases, .modules = small.modules};
  std::mt19937 random(1);
  const auto stacks = static_cast<Index>(samples / kSamplesPerStack);
  AddCode(profile, stacks, random);

  const Nanoseconds life_ns = samples / kBusyThreads * kTickNs;
  profile.phases[0].end_ns = profile.phases[0].wall_ns = life_ns;
  for (Index thread = 0; thread < kBusyThreads; ++thread) {
    profile.threads.push_back({.tid = thread + 1, .name = "worker", .end_ns = life_ns});
    profile.thread_totals.push_back({.thread = thread, .user_ns = life_ns});
  }
  for (Index row = 0; row < samples; ++row) {
    profile.samples.push_back({.thread = row % kBusyThreads,
                               .stack = row < stacks ? row : static_cast<Index>(random() % stacks),
                               .time_ns = row / kBusyThreads * kTickNs,
                               .duration_ns = kTickNs,
                               .core = row % kBusyThreads});
  }
  return profile;
}

}  // namespace sampler::test
