#include "support/inspect.h"

#include <algorithm>
#include <sstream>

#include "base/units.h"

namespace sampler::test {

std::map<std::string, double> PrintedTruth(const std::string& output) {
  std::map<std::string, double> truth;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string name;
    double value = 0;
    if (words >> name >> value) truth[name] += value;
  }
  return truth;
}

std::string PathOf(const Profile& profile, Index stack) {
  std::vector<Index> functions;
  for (; stack != kNone; stack = profile.stacks[stack].parent) {
    functions.push_back(profile.locations[profile.stacks[stack].location].function);
  }
  std::string path;
  for (auto function = functions.rbegin(); function != functions.rend(); ++function) {
    path += (path.empty() ? "" : ";") + profile.functions[*function].name;
  }
  return path;
}

double SecondsWhere(const Profile& profile, const std::function<bool(const SampleView&)>& wanted) {
  Nanoseconds total = 0;
  for (const Sample& sample : profile.samples) {
    const SampleView view{sample, PathOf(profile, sample.stack),
                          profile.threads[sample.thread].name,
                          sample.wait == kNone ? "" : profile.waits[sample.wait].reason};
    if (wanted(view)) total += sample.duration_ns;
  }
  return static_cast<double>(total) / base::kNsPerSecond;
}

double CpuSecondsUnder(const Profile& profile, const std::string& frames) {
  return SecondsWhere(profile, [&](const SampleView& s) { return s.running() && s.Under(frames); });
}

double CpuSeconds(const Profile& profile) {
  Nanoseconds total = 0;
  for (const Sample& sample : profile.samples) {
    if (sample.state == ThreadState::kRunning) total += sample.duration_ns;
  }
  return static_cast<double>(total) / base::kNsPerSecond;
}

double OwnCpuSeconds(const Profile& profile) {
  double seconds = 0;
  for (const Phase& phase : profile.phases)
    seconds += static_cast<double>(phase.sampler_cpu_ns) / 1e9;
  return seconds;
}

double SecondsHeldIn(const View& locks, const std::string& frames) {
  double seconds = 0;
  for (const Record& row : locks.rows) {
    if (row.Has("holder") && row.Text("holder").find(frames) != std::string::npos)
      seconds += row.Number("wait_s");
  }
  return seconds;
}

bool HasNote(const Profile& profile, const std::string& code) {
  const std::vector<Note>& notes = profile.processes.at(0).notes;
  return std::any_of(notes.begin(), notes.end(),
                     [&](const Note& note) { return note.code == code; });
}

std::string Outline(const Profile& profile) {
  constexpr std::size_t kLines = 25;
  constexpr std::size_t kLongestLine = 300;
  std::map<std::string, Nanoseconds> by_path;
  SecondsWhere(profile, [&](const SampleView& s) {
    const std::string state = s.running() ? "running" : s.blocked() ? s.reason : "ready";
    by_path[s.thread + " (" + state + ") " + s.path.substr(0, kLongestLine)] +=
        s.sample.duration_ns;
    return false;
  });
  std::multimap<Nanoseconds, std::string, std::greater<>> by_time;
  for (const auto& [path, time] : by_path) by_time.emplace(time, path);
  std::string text;
  std::size_t lines = 0;
  for (auto entry = by_time.begin(); entry != by_time.end() && lines++ < kLines; ++entry) {
    text += std::to_string(entry->first / base::kNsPerMs) + " ms " + entry->second + "\n";
  }
  return text;
}

}  // namespace sampler::test
