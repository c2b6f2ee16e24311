#include "analysis/measure/heap_moments.h"

#include <map>
#include <tuple>

namespace sampler {
namespace {

// What happens at one time happens in this order.
enum class Happening : std::uint8_t { kPhaseEnds, kDeath, kBirth, kPhaseStarts };

struct LevelChange {
  Nanoseconds time_ns = 0;
  Happening happening = Happening::kBirth;
  std::int64_t bytes = 0;
};

struct Highest {
  std::optional<Nanoseconds> time_ns;
  std::int64_t bytes = -1;
};

Highest Sweep(std::vector<LevelChange>& changes) {
  std::ranges::sort(changes, {}, [](const LevelChange& change) {
    return std::pair(change.time_ns, change.happening);
  });
  Highest highest;
  std::int64_t level = 0;
  int open_phases = 0;
  for (const auto& [time_ns, happening, bytes] : changes) {
    level += bytes;
    if (happening == Happening::kPhaseStarts) ++open_phases;
    if (happening == Happening::kPhaseEnds) --open_phases;
    const bool may_be_peak = open_phases > 0 && happening >= Happening::kBirth;
    if (may_be_peak && level > highest.bytes) highest = {time_ns, level};
  }
  return highest;
}

// Of the programs that one process ran, only the one that ranks highest keeps its moment.
void KeepOneForEachPid(const Profile& profile, const auto& rank_of, Moments& moments) {
  std::map<std::tuple<std::string_view, std::string_view, std::int64_t>, Index> best;
  for (Index index = 0; index < std::ssize(moments); ++index) {
    if (!moments[index]) continue;
    const Process& process = profile.processes[index];
    const auto [entry, is_first] =
        best.try_emplace({process.run, process.host, process.pid}, index);
    if (is_first) continue;
    // The pid may also have been given out again.
    const Process& other = profile.processes[entry->second];
    const Process& earlier = other.start_unix_us < process.start_unix_us ? other : process;
    if (earlier.ended_by != format::kEndedByExec) {
      entry->second = index;
    } else if (rank_of(index) > rank_of(entry->second)) {
      moments[std::exchange(entry->second, index)].reset();
    } else {
      moments[index].reset();
    }
  }
}

}  // namespace

Moments MomentsAtShare(const Profile& profile, double share) {
  Moments starts(profile.processes.size());
  Moments moments(profile.processes.size());
  for (const Phase& phase : profile.phases) {
    if (phase.end_ns <= phase.start_ns) continue;
    std::optional<Nanoseconds>& start = starts[phase.process];
    std::optional<Nanoseconds>& last = moments[phase.process];
    start = std::min(start.value_or(phase.start_ns), phase.start_ns);
    last = std::max(last.value_or(0), phase.end_ns - 1);
  }
  for (std::size_t process = 0; process < moments.size(); ++process) {
    std::optional<Nanoseconds>& moment = moments[process];
    if (!moment) continue;
    const auto length_ns = static_cast<double>(*moment - starts[process].value_or(0));
    *moment -= static_cast<Nanoseconds>((1 - share) * length_ns);
  }
  KeepOneForEachPid(
      profile, [&](Index process) { return profile.processes[process].start_unix_us; }, moments);
  return moments;
}

Moments LastMoments(const Profile& profile) { return MomentsAtShare(profile, 1); }

Moments HighestMoments(const Profile& profile, bool of_mappings) {
  std::vector<std::vector<LevelChange>> changes(profile.processes.size());
  for (const Phase& phase : profile.phases) {
    if (phase.end_ns <= phase.start_ns) continue;
    changes[phase.process].push_back({phase.start_ns, Happening::kPhaseStarts});
    changes[phase.process].push_back({phase.end_ns, Happening::kPhaseEnds});
  }
  for (const HeapBlock& block : profile.heap_blocks) {
    const Nanoseconds start_ns = StartOfLife(profile, block);
    if (block.mapping != of_mappings || !OutlivesMoment(block, start_ns)) continue;
    std::vector<LevelChange>& own = changes[profile.phases[block.phase].process];
    own.push_back({start_ns, Happening::kBirth, block.bytes});
    if (block.freed_ns != 0) own.push_back({block.freed_ns, Happening::kDeath, -block.bytes});
  }
  std::vector<Highest> highest;
  Moments moments;
  for (std::vector<LevelChange>& own : changes) {
    moments.push_back(highest.emplace_back(Sweep(own)).time_ns);
  }
  KeepOneForEachPid(
      profile, [&](Index process) { return highest[process].bytes; }, moments);
  return moments;
}

}  // namespace sampler
