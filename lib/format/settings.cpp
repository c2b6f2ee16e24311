#include "format/settings.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/name_pattern.h"
#include "base/values.h"
#include "format/perf_events.h"
#include "format/setting_list.h"

namespace sampler::format {
namespace {

constexpr std::string_view kSettingPrefix = "SAMPLER_";
constexpr std::int64_t kHighestHz = 20000;
constexpr std::int64_t kHighestWaitHz = 2000;
constexpr std::int64_t kLeastMemory = 8 * base::kMiB;
constexpr std::int64_t kMostMemory = 64 * base::kGiB;
constexpr std::int64_t kShortestSnapshotInterval = 10 * base::kNsPerMs;
constexpr std::size_t kLongestQuotedValue = 80;

bool StoreInRange(std::optional<std::int64_t> value, std::int64_t least, std::int64_t most,
                  std::int64_t& setting) {
  if (!value || *value < least || *value > most) return false;
  setting = *value;
  return true;
}

bool StoreSwitch(std::string_view text, bool& setting) {
  const std::optional<bool> value = base::ParseSwitch(text);
  setting = value.value_or(setting);
  return value.has_value();
}

bool StoreChoice(std::string_view text, std::string_view yes, std::string_view no, bool& setting) {
  const std::string word = base::Lowercase(text);
  if (word != yes && word != no) return false;
  setting = word == yes;
  return true;
}

bool StoreTime(std::string_view text, std::int64_t least, std::int64_t& setting) {
  return StoreInRange(base::ParseDurationNs(text), least, INT64_MAX, setting);
}

bool StoreRate(std::string_view text, std::int64_t most, std::int64_t& setting) {
  const std::string lower = base::Lowercase(text);
  std::string_view number = lower;
  if (number.ends_with("hz")) number.remove_suffix(2);
  return StoreInRange(base::ParseInteger(number), 1, most, setting);
}

bool StoreSignal(std::string_view text, int& setting) {
  // These can't be caught, report faults, or belong to glibc.
  constexpr std::array kUnusable = {SIGKILL, SIGSTOP, SIGSEGV, SIGBUS,     SIGFPE,        SIGILL,
                                    SIGTRAP, SIGSYS,  SIGABRT, __SIGRTMIN, __SIGRTMIN + 1};
  const bool is_none = base::Lowercase(text) == "none" || base::ParseSwitch(text) == false;
  const std::optional<int> signal = is_none ? 0 : base::ParseSignal(text);
  if (!signal || std::count(kUnusable.begin(), kUnusable.end(), *signal) != 0) return false;
  setting = *signal;
  return true;
}

bool StoreCounters(std::string_view text, Settings& settings) {
  bool all_known = true;
  for (const std::string& name : base::SplitList(base::Lowercase(text))) {
    std::vector<std::string>& counters = settings.counters;
    if (std::count(counters.begin(), counters.end(), name) != 0) continue;
    const bool usable = FindPerfEvent(name) != nullptr && counters.size() < kMostCounters;
    if (usable) counters.push_back(name);
    all_known = all_known && usable;
  }
  return all_known;
}

bool StoreHeapEvery(std::string_view text, Settings& settings) {
  // Unlike in other sizes, a small bare number is bytes. So it must be whole.
  const bool is_bare = text.find_first_not_of("0123456789.+-") == std::string_view::npos;
  std::int64_t bytes = 0;
  if (StoreInRange(is_bare ? base::ParseInteger(text) : base::ParseSizeBytes(text), 1, base::kGiB,
                   bytes)) {
    settings.heap_every = bytes;
  }
  return settings.heap_every.has_value();
}

struct SettingParser {
  std::string_view variable;
  std::string_view expected;
  bool (*store)(std::string_view text, Settings& settings);
};

constexpr std::string_view kExpectedSwitch = "0 or 1";
constexpr std::string_view kExpectedSignal = "a signal that can be caught, such as USR1, or none";
constexpr std::string_view kExpectedNames = "names of functions, with commas between them";
constexpr std::string_view kExpectedTime = "a time such as 500ms, 5s or 1m";

template <std::string Settings::*kField>
bool StoreText(std::string_view text, Settings& settings) {
  settings.*kField = text;
  return true;
}

template <std::string ProbeSettings::*kField>
bool StoreNames(std::string_view text, Settings& settings) {
  settings.probes.*kField = text;
  return !base::SplitNameList(text).empty();
}

constexpr auto kSettingParsers = std::to_array<SettingParser>({
    {"SAMPLER_OUTPUT", "", StoreText<&Settings::output>},
    {"SAMPLER_LABEL", "", StoreText<&Settings::label>},
    {"SAMPLER_RUN", "", StoreText<&Settings::run>},
    {"SAMPLER_COUNT", kExpectedNames, StoreNames<&ProbeSettings::count>},
    {"SAMPLER_TIME", kExpectedNames, StoreNames<&ProbeSettings::time>},
    {"SAMPLER_COLLECT_IN", kExpectedNames, StoreNames<&ProbeSettings::collect_in>},
    {"SAMPLER_SNAPSHOT_BEFORE", kExpectedNames, StoreNames<&ProbeSettings::snapshot_before>},
    {"SAMPLER_SNAPSHOT_AFTER", kExpectedNames, StoreNames<&ProbeSettings::snapshot_after>},
    {"SAMPLER_INSTRUMENTED", kExpectedSwitch,
     [](std::string_view text, Settings& settings) {
       return StoreSwitch(text, settings.probes.instrumented);
     }},
    {"SAMPLER_HZ", "a whole number from 1 to 20000",
     [](std::string_view text, Settings& settings) {
       std::int64_t hz = 0;
       if (StoreRate(text, kHighestHz, hz)) settings.hz = hz;
       return settings.hz.has_value();
     }},
    {"SAMPLER_SIGNAL", kExpectedSignal,
     [](std::string_view text, Settings& settings) {
       return settings.snapshot_signal_was_named = StoreSignal(text, settings.snapshot_signal);
     }},
    {"SAMPLER_QUIET", kExpectedSwitch,
     [](std::string_view text, Settings& settings) { return StoreSwitch(text, settings.quiet); }},
    {"SAMPLER_MODE", "wall or cpu",
     [](std::string_view text, Settings& settings) {
       return StoreChoice(text, "wall", "cpu", settings.observes_waits);
     }},
    {"SAMPLER_WAIT_HZ", "a whole number from 1 to 2000",
     [](std::string_view text, Settings& settings) {
       return StoreRate(text, kHighestWaitHz, settings.wait_hz);
     }},
    {"SAMPLER_CRITICAL_PATH", kExpectedSwitch,
     [](std::string_view text, Settings& settings) {
       return StoreSwitch(text, settings.critical_path);
     }},
    {"SAMPLER_COUNTERS",
     "at most 8 of perf's generic events, such as cycles, instructions, cache-misses, "
     "branch-misses or page-faults",
     StoreCounters},
    {"SAMPLER_HEAP", kExpectedSwitch,
     [](std::string_view text, Settings& settings) {
       settings.heap = base::ParseSwitch(text);
       return settings.heap.has_value();
     }},
    {"SAMPLER_HEAP_EVERY", "a number of bytes from 1 to 1G, such as 4096 or 512K", StoreHeapEvery},
    {"SAMPLER_CHILDREN", kExpectedSwitch,
     [](std::string_view text, Settings& settings) {
       return StoreSwitch(text, settings.children);
     }},
    {"SAMPLER_MEMORY", "a size from 8M to 64G",
     [](std::string_view text, Settings& settings) {
       return StoreInRange(base::ParseSizeBytes(text), kLeastMemory, kMostMemory,
                           settings.memory_bytes);
     }},
    {"SAMPLER_START", "running or paused",
     [](std::string_view text, Settings& settings) {
       return StoreChoice(text, "paused", "running", settings.starts_paused);
     }},
    {"SAMPLER_DELAY", kExpectedTime,
     [](std::string_view text, Settings& settings) {
       return StoreTime(text, 0, settings.delay_ns);
     }},
    {"SAMPLER_DURATION", kExpectedTime,
     [](std::string_view text, Settings& settings) {
       return StoreTime(text, 1, settings.duration_ns);
     }},
    {"SAMPLER_SNAPSHOT_EVERY", "a time of 10ms or more, such as 10s or 1m",
     [](std::string_view text, Settings& settings) {
       return StoreTime(text, kShortestSnapshotInterval, settings.snapshot_every_ns);
     }},
    {"SAMPLER_KEEP_SNAPSHOTS", "a whole number of 1 or more",
     [](std::string_view text, Settings& settings) {
       return StoreInRange(base::ParseInteger(text), 1, INT64_MAX, settings.kept_snapshots);
     }},
    {"SAMPLER_TOGGLE_SIGNAL", kExpectedSignal,
     [](std::string_view text,
        Settings& settings) { return StoreSignal(text, settings.toggle_signal); }},
});
static_assert(kSettingParsers.size() == kSettingList.size());

std::string UnknownSettingProblem(std::string_view variable) {
  base::NearNames near(variable);
  for (const SettingInfo& known : kSettingList) {
    if (!known.flag.empty()) near.Consider(known.variable);
  }
  const std::vector<std::string> best = near.Best();
  return "ignoring " + std::string(variable.substr(0, kLongestQuotedValue)) + ": unknown setting" +
         (best.empty() ? "" : "; did you mean " + best.front() + "?");
}

void ParseSetting(std::string_view assignment, Settings& settings) {
  const std::string_view variable = assignment.substr(0, assignment.find('='));
  const std::string_view text =
      base::Trim(assignment.substr(std::min(variable.size() + 1, assignment.size())));
  const auto* parser =
      std::find_if(kSettingParsers.begin(), kSettingParsers.end(),
                   [&](const SettingParser& each) { return each.variable == variable; });
  if (parser == kSettingParsers.end()) {
    settings.problems.push_back(UnknownSettingProblem(variable));
  } else if (!text.empty() && !parser->store(text, settings)) {
    settings.problems.push_back("bad value " + std::string(variable) + "=" +
                                std::string(text.substr(0, kLongestQuotedValue)) + ": expected " +
                                std::string(parser->expected));
  }
}

void SeparateSignals(Settings& settings) {
  if (settings.toggle_signal == 0 || settings.toggle_signal != settings.snapshot_signal) return;
  if (!settings.snapshot_signal_was_named) {
    settings.snapshot_signal = 0;
    return;
  }
  settings.toggle_signal = 0;
  settings.problems.emplace_back(
      "ignoring SAMPLER_TOGGLE_SIGNAL: SAMPLER_SIGNAL names the same signal");
}

}  // namespace

Settings ParseSettings(const char* const* environment) {
  Settings settings;
  for (; environment != nullptr && *environment != nullptr; ++environment) {
    const std::string_view assignment = *environment;
    if (assignment.starts_with(kSettingPrefix)) ParseSetting(assignment, settings);
  }
  SeparateSignals(settings);
  return settings;
}

bool AsksForProbes(const char* const* environment) {
  for (; environment != nullptr && *environment != nullptr; ++environment) {
    if (std::strncmp(*environment, kSettingPrefix.data(), kSettingPrefix.size()) != 0) continue;
    const std::string_view rest = *environment + kSettingPrefix.size();
    for (const char* name : {"COUNT=", "TIME=", "COLLECT_IN=", "SNAPSHOT_BEFORE=",
                             "SNAPSHOT_AFTER=", "INSTRUMENTED=", "HEAP=", "HEAP_EVERY="}) {
      if (rest.starts_with(name)) return true;
    }
  }
  return false;
}

}  // namespace sampler::format
