// A phase that was paused or filtered tells how long it was recorded, but not when. Its samples do.
#include <absl/numeric/int128.h>

#include <algorithm>
#include <map>
#include <optional>

#include "analysis/views/run/run_summary.h"

namespace sampler {
namespace {

// Since 1970.
struct Stretch {
  absl::int128 start = 0;
  absl::int128 end = 0;
};

struct RecordedPhase {
  Stretch life;
  Stretch recorded;  // As far as that is known: it may be shorter than `wall_ns`.
  Nanoseconds wall_ns = 0;
  Index process = 0;
};

bool IsWhole(const Phase& phase) { return phase.wall_ns >= phase.end_ns - phase.start_ns; }

// By phase. Whole ones don't need it.
std::vector<std::optional<Stretch>> SampledStretches(const Profile& profile) {
  std::vector<std::optional<Stretch>> sampled(profile.phases.size());
  if (std::ranges::all_of(profile.phases, IsWhole)) return sampled;
  for (const Sample& sample : profile.samples) {
    if (sample.count == 0) continue;
    const Stretch own{sample.time_ns, sample.time_ns + sample.duration_ns};
    const Stretch others = sampled[sample.phase].value_or(own);
    sampled[sample.phase] =
        Stretch{std::min(own.start, others.start), std::max(own.end, others.end)};
  }
  return sampled;
}

std::vector<RecordedPhase> PlacePhases(const Profile& profile) {
  const std::vector<std::optional<Stretch>> sampled = SampledStretches(profile);
  std::vector<RecordedPhase> placed;
  for (const Phase& phase : profile.phases) {
    const Stretch life{phase.start_ns, phase.end_ns};
    const Stretch seen = IsWhole(phase) ? Stretch{life.start, life.start + phase.wall_ns}
                                        : sampled[placed.size()].value_or(Stretch());
    const absl::int128 origin =
        absl::int128(profile.processes[phase.process].start_unix_us) * base::kNsPerUs;
    placed.push_back(
        {{origin + life.start, origin + life.end},
         {origin + seen.start, origin + std::min(seen.end, seen.start + phase.wall_ns)},
         phase.wall_ns,
         phase.process});
  }
  return placed;
}

// Of phases whose lives overlap.
Nanoseconds RecordedTimeOf(std::span<RecordedPhase> phases) {
  std::ranges::sort(phases, {}, [](const RecordedPhase& phase) { return phase.recorded.start; });
  std::map<Index, Nanoseconds> by_process;
  Nanoseconds longest_ns = 0;
  Nanoseconds covered_ns = 0;
  absl::int128 covered_until = 0;
  for (const RecordedPhase& phase : phases) {
    longest_ns = std::max(longest_ns, by_process[phase.process] += phase.wall_ns);
    const absl::int128 end = std::max(phase.recorded.end, covered_until);
    covered_ns += static_cast<Nanoseconds>(end - std::max(phase.recorded.start, covered_until));
    covered_until = end;
  }
  return std::max(covered_ns, longest_ns);
}

}  // namespace

Nanoseconds WallTime(const Profile& profile) {
  std::vector<RecordedPhase> phases = PlacePhases(profile);
  std::ranges::sort(phases, {}, [](const RecordedPhase& phase) { return phase.life.start; });
  Nanoseconds wall_ns = 0;
  for (auto first = phases.begin(); first != phases.end();) {
    auto last = first + 1;
    for (absl::int128 end = first->life.end; last != phases.end() && last->life.start < end;
         ++last) {
      end = std::max(end, last->life.end);
    }
    wall_ns += RecordedTimeOf({first, last});
    first = last;
  }
  return wall_ns;
}

}  // namespace sampler
