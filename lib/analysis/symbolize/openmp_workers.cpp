#include <absl/container/flat_hash_map.h>

#include <map>

#include "analysis/profile/frames.h"
#include "analysis/profile/references.h"
#include "analysis/profile/stacks.h"
#include "analysis/symbolize/openmp.h"
#include "analysis/symbolize/openmp_code.h"

namespace sampler {
namespace {

// A thread was seen inside a region that it had started.
struct Sighting {
  Nanoseconds start_ns;
  Nanoseconds end_ns;
  Index caller;  // The stack above the region.
};
using Sightings = std::vector<Sighting>;

Index NearestCaller(const Sightings& sorted, Nanoseconds time_ns) {
  const auto after = std::ranges::upper_bound(sorted, time_ns, {}, &Sighting::start_ns);
  if (after == sorted.begin()) return after->caller;
  const bool is_nearer =
      after != sorted.end() && after->start_ns - time_ns < time_ns - after[-1].end_ns;
  return (is_nearer ? after : after - 1)->caller;
}

class Grafter {
 public:
  explicit Grafter(Profile& profile) : profile_(profile) {
    const std::vector<bool> is_region = RowsWhere(profile.functions, IsRegion);
    const std::vector<bool> is_runtime =
        RowsWhere(profile.functions, [&](const Function& function) {
          return IsOpenMpRuntime(profile, function) ||
                 IsInModule(profile, function, {"libc.so", "libpthread"});
        });
    for (Ref<Stack> stack = 0; stack < std::ssize(profile.stacks); ++stack) {
      const Ref<Stack> parent = profile.stacks[stack].parent;
      const Ref<Function> function = LeafFunction(profile, stack);
      Place place = parent == kNone ? Place{} : places_[parent];
      if (is_region[function] && place.only_runtime) place.workers_region = stack;
      if (is_region[function]) place.last_region = stack;
      place.only_runtime = place.only_runtime && is_runtime[function];
      places_.push_back(place);
    }
  }

  // Returns whether anything moved.
  bool Run() {
    NoteSightings();
    bool has_moved = false;
    const auto graft = [&](Ref<Thread> thread, Nanoseconds time_ns, Ref<Stack>& stack) {
      const Index region = places_[stack].workers_region;
      const Index caller = region == kNone ? kNone : CallerOf(region, thread, time_ns);
      if (caller == kNone) return;
      stack = CopyUnder(caller, region, stack);
      has_moved = true;
    };
    for (Sample& sample : profile_.samples) {
      graft(sample.thread, sample.time_ns + sample.duration_ns / 2, sample.stack);
    }
    for (Call& call : profile_.calls) graft(call.thread, call.time_ns, call.stack);
    for (PathStep& step : profile_.path_steps) {
      graft(step.thread, step.time_ns + step.duration_ns / 2, step.stack);
    }
    return has_moved;
  }

 private:
  struct Place {
    bool only_runtime = true;
    Index workers_region = kNone;  // The frame of a region that has only the runtime above it.
    Index last_region = kNone;
  };

  std::pair<Index, Index> KeyOf(Ref<Thread> thread, Index region) const {
    return {profile_.threads[thread].process, LeafFunction(profile_, region)};
  }

  void NoteSightings() {
    for (const Sample& sample : profile_.samples) {
      if (places_[sample.stack].workers_region != kNone) continue;
      for (Index region = places_[sample.stack].last_region; region != kNone;) {
        const Index caller = profile_.stacks[region].parent;
        starters_[KeyOf(sample.thread, region)][sample.thread].push_back(
            {sample.time_ns, sample.time_ns + sample.duration_ns, caller});
        region = places_[caller].last_region;
      }
    }
    for (auto& [key, threads] : starters_) {
      for (auto& [thread, sightings] : threads)
        std::ranges::sort(sightings, {}, &Sighting::start_ns);
    }
  }

  // Nothing tells whose team a worker is of. So all threads that start the region must agree.
  Index CallerOf(Index region, Ref<Thread> worker, Nanoseconds time_ns) const {
    const auto starters = starters_.find(KeyOf(worker, region));
    if (starters == starters_.end()) return kNone;
    Index agreed = kNone;
    for (const auto& [thread, sightings] : starters->second) {
      const Thread& starter = profile_.threads[thread];
      if (time_ns < starter.start_ns || time_ns > starter.end_ns) continue;
      const Index caller = NearestCaller(sightings, time_ns);
      if (agreed != kNone && agreed != caller) return kNone;
      agreed = caller;
    }
    return agreed;
  }

  // The frames from `region` down to `stack`.
  Index CopyUnder(Index caller, Index region, Index stack) {
    const auto [copy, is_new] = copies_.try_emplace({caller, stack}, caller);
    if (!is_new) return copy->second;
    std::vector<Ref<Location>> frames = {profile_.stacks[stack].location};
    while (stack != region) {
      stack = profile_.stacks[stack].parent;
      frames.push_back(profile_.stacks[stack].location);
    }
    for (; !frames.empty(); frames.pop_back()) {
      profile_.stacks.push_back({.parent = copy->second, .location = frames.back()});
      copy->second = static_cast<Index>(profile_.stacks.size() - 1);
    }
    return copy->second;
  }

  Profile& profile_;
  std::vector<Place> places_;  // For each stack from before.
  // By process and region, then by thread.
  absl::flat_hash_map<std::pair<Index, Index>, std::map<Index, Sightings>> starters_;
  absl::flat_hash_map<std::pair<Index, Index>, Index> copies_;
};

}  // namespace

void GraftOpenMpWorkers(Profile& profile) {
  if (std::ranges::none_of(profile.functions, IsRegion)) return;
  // A worker may start a nested region, whose workers follow in the next round.
  constexpr int kMostRounds = 4;
  for (int round = 0; round < kMostRounds && Grafter(profile).Run(); ++round)
    MergeEqualStacks(profile);
}

}  // namespace sampler
