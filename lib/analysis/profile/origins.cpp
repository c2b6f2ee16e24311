#include "analysis/profile/origins.h"

#include <algorithm>
#include <limits>

#include "base/units.h"

namespace sampler {
namespace {

std::map<std::string, std::int64_t> RunStarts(const Profile& profile) {
  std::map<std::string, std::int64_t> starts = profile.run_start_unix_us;
  for (const Process& process : profile.processes) {
    std::int64_t& start = starts.try_emplace(process.run, process.start_unix_us).first->second;
    start = std::min(start, process.start_unix_us);
  }
  return starts;
}

Nanoseconds StartAfter(const Process& process, std::int64_t origin_us) {
  // Leaves room to add a time, whatever a file claims.
  constexpr std::int64_t kLatestUs = std::numeric_limits<Nanoseconds>::max() / 2 / base::kNsPerUs;
  return std::min(process.start_unix_us - origin_us, kLatestUs) * base::kNsPerUs;
}

}  // namespace

void RememberRunStarts(Profile& profile) { profile.run_start_unix_us = RunStarts(profile); }

std::vector<Nanoseconds> OffsetsInRun(const Profile& profile) {
  const std::map<std::string, std::int64_t> starts = RunStarts(profile);
  std::vector<Nanoseconds> offsets;
  for (const Process& process : profile.processes) {
    offsets.push_back(StartAfter(process, starts.at(process.run)));
  }
  return offsets;
}

std::vector<Nanoseconds> OffsetsInProfile(const Profile& profile) {
  std::int64_t earliest_us = std::numeric_limits<std::int64_t>::max();
  for (const auto& [run, start_us] : RunStarts(profile))
    earliest_us = std::min(earliest_us, start_us);
  std::vector<Nanoseconds> offsets;
  for (const Process& process : profile.processes)
    offsets.push_back(StartAfter(process, earliest_us));
  return offsets;
}

}  // namespace sampler
