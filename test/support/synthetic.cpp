#include "support/synthetic.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "analysis/profile/validate.h"
#include "analysis/profile/write.h"
#include "base/units.h"
#include "base/values.h"
#include "support/value_of.h"

namespace sampler::test {
namespace {

constexpr std::int64_t kFirstTid = 100;
constexpr std::int64_t kRateHz = 250;
constexpr Nanoseconds kPeriodNs = base::kNsPerSecond / kRateHz;
constexpr std::uint64_t kFunctionBytes = 0x1000;

struct SampleLine {
  std::string stack;
  Nanoseconds duration_ns = 0;
  std::map<std::string, std::string> options;

  bool Has(const std::string& key) const { return options.contains(key); }
  std::string Get(const std::string& key, const std::string& otherwise) const {
    return Has(key) ? options.at(key) : otherwise;
  }
};

Nanoseconds TimeOf(const std::string& text) {
  const std::optional<Nanoseconds> time = base::ParseDurationNs(text);
  if (!time) throw std::invalid_argument("not a time: " + text);
  return *time;
}

// From the right, since names may hold spaces.
SampleLine ParseSampleLine(std::string text) {
  SampleLine line;
  for (;;) {
    const std::size_t space = text.rfind(' ');
    if (space == std::string::npos) throw std::invalid_argument("no time after " + text);
    const std::string word = text.substr(space + 1);
    text.resize(space);
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos) {
      line.stack = text;
      line.duration_ns = TimeOf(word);
      return line;
    }
    line.options[word.substr(0, equals)] = word.substr(equals + 1);
  }
}

// Cuts "text<mark>tail" down to "text" and returns the tail.
std::string TakeTail(std::string& text, std::size_t mark) {
  if (mark == std::string::npos) return "";
  std::string tail = text.substr(mark + 1);
  text.resize(mark);
  return tail;
}

std::string KeyOf(const std::vector<Index>& rows) { return " " + absl::StrJoin(rows, " "); }

class ProfileBuilder {
 public:
  explicit ProfileBuilder(const std::vector<std::string>& texts) {
    profile_.processes.push_back({.run = "run",
                                  .pid = kFirstTid,
                                  .parent_pid = 1,
                                  .program = "app",
                                  .command = {"app"},
                                  .host = "host",
                                  .start_unix_us = 1,
                                  .cores = 2,
                                  .ended_by = std::string(format::kEndedByExit),
                                  .engine = "cpu-timer",
                                  .requested_hz = kRateHz,
                                  .rate_hz = kRateHz,
                                  .wait_hz = 100});
    PhaseOf("1");
    for (const std::string& text : texts) Add(ParseSampleLine(text));
    PlacePhases();
  }

  Profile Take() { return std::move(profile_); }

 private:
  // The index of the row that `key` names, which is added to its table if it is new.
  template <typename Row>
  Index Intern(std::vector<Row>& table, const std::string& key, Row row) {
    const auto [entry, added] = indexes_.try_emplace({&table, key}, table.size());
    if (added) table.push_back(std::move(row));
    return entry->second;
  }

  Index ThreadOf(const std::string& name) {
    return Intern(profile_.threads, name,
                  {.tid = kFirstTid + std::ssize(profile_.threads), .name = name});
  }

  Index PhaseOf(std::string text) {
    const std::string name = TakeTail(text, text.find(':'));
    const Index phase = std::stoi(text) - 1;
    for (auto number = std::ssize(profile_.phases) + 1; number <= phase + 1; ++number) {
      profile_.phases.push_back({.number = number, .last_number = number});
    }
    if (!name.empty()) profile_.phases[phase].name = name;
    return phase;
  }

  Index FunctionOf(std::string name) {
    std::string module = TakeTail(name, name.rfind('@'));
    if (module.empty()) module = "app";
    Function function{.name = name, .named = name.find("+0x") == std::string::npos};
    if (name != format::kIncompleteFrame && name != format::kUnsampledFrame) {
      function.module =
          Intern(profile_.modules, module,
                 {.name = module, .path = "/no/such/" + module, .is_program = module == "app"});
      function.offset = kFunctionBytes * (profile_.functions.size() + 1);
    }
    return Intern(profile_.functions, name + "@" + module, function);
  }

  Index LocationOf(const std::string& frame) {
    std::string name = frame;
    const std::size_t mark = name.rfind('#');
    const bool has_line = mark != std::string::npos && name.find('}', mark) == std::string::npos;
    std::string file = has_line ? TakeTail(name, mark) : "";
    Location location{.function = FunctionOf(name)};
    if (has_line) {
      location.line = std::stoi(TakeTail(file, file.rfind(':')));
      location.file = Intern(profile_.files, file, {file});
    }
    location.offset = profile_.functions[location.function].offset + location.line;
    return Intern(profile_.locations, frame, location);
  }

  Index StackOf(const std::string& path) {
    Index stack = kNone;
    for (const auto frame : absl::StrSplit(path, ';')) {
      const Index location = LocationOf(std::string(frame));
      stack = Intern(profile_.stacks, KeyOf({stack, location}), {stack, location});
    }
    return stack;
  }

  Index WaitOf(const SampleLine& line) {
    Wait wait{.reason = absl::StrReplaceAll(line.Get("wait", "mutex"), {{"_", " "}})};
    const std::string lock = line.Get("lock", "");
    if (line.Has("lock")) wait.lock = Intern(profile_.locks, lock, {lock});
    if (line.Has("holder")) wait.holder_thread = ThreadOf(line.options.at("holder"));
    if (line.Has("held_in")) wait.holder_stack = StackOf(line.options.at("held_in"));
    const std::string key = wait.reason + KeyOf({wait.lock, wait.holder_thread, wait.holder_stack});
    return Intern(profile_.waits, key, wait);
  }

  Index SectionSetOf(const std::string& names) {
    SectionSet set;
    for (const std::string& name : base::SplitList(names)) {
      set.push_back(Intern(profile_.sections, name, {name}));
    }
    return Intern(profile_.section_sets, names, set);
  }

  void Add(const SampleLine& line) {
    Sample sample{.thread = ThreadOf(line.Get("thread", "main")),
                  .phase = PhaseOf(line.Get("phase", "1")),
                  .stack = StackOf(line.stack),
                  .duration_ns = line.duration_ns};
    if (line.Has("wait") || line.Has("lock")) sample.wait = WaitOf(line);
    if (line.Has("section")) sample.section_set = SectionSetOf(line.options.at("section"));
    const std::string state = line.Get("state", sample.wait == kNone ? "running" : "blocked");
    if (state != "running") {
      sample.state = state == "ready" ? ThreadState::kReady : ThreadState::kBlocked;
    }
    const bool seen = line.stack != format::kUnsampledFrame;
    const std::int64_t count = seen ? std::max<std::int64_t>(line.duration_ns / kPeriodNs, 1) : 0;
    sample.count = std::stoi(line.Get("count", std::to_string(count)));
    sample.core = std::stoi(line.Get("core", seen && state == "running" ? "0" : "-1"));

    const Index row = Intern(profile_.thread_totals, KeyOf({sample.thread, sample.phase}),
                             {.thread = sample.thread, .phase = sample.phase});
    ThreadTotals& totals = profile_.thread_totals[row];
    sample.time_ns = line.Has("at") ? TimeOf(line.options.at("at")) : totals.wall_ns();
    is_placed_.push_back(line.Has("at"));
    if (sample.state == ThreadState::kRunning) totals.user_ns += sample.duration_ns;
    if (sample.state == ThreadState::kReady) totals.ready_ns += sample.duration_ns;
    if (sample.state == ThreadState::kBlocked) totals.blocked_ns += sample.duration_ns;
    profile_.samples.push_back(sample);
  }

  // Each phase lasts until its last sample ends.
  void PlacePhases() {
    Nanoseconds now = 0;
    for (Index index = 0; index < std::ssize(profile_.phases); ++index) {
      Phase& phase = profile_.phases[index];
      phase.start_ns = now;
      for (std::size_t row = 0; row < profile_.samples.size(); ++row) {
        Sample& sample = profile_.samples[row];
        if (sample.phase != index) continue;
        if (!is_placed_[row]) sample.time_ns += phase.start_ns;
        now = std::max(now, sample.time_ns + sample.duration_ns);
      }
      phase.end_ns = now;
      phase.wall_ns = now - phase.start_ns;
    }
    for (Thread& thread : profile_.threads) thread.end_ns = now;
  }

  Profile profile_;
  std::map<std::pair<const void*, std::string>, Index> indexes_;
  std::vector<bool> is_placed_;
};

}  // namespace

Profile MakeProfile(const std::vector<std::string>& lines) {
  Profile profile = ProfileBuilder(lines).Take();
  MustSucceed(Validate(profile));
  return profile;
}

std::string SaveProfile(const Profile& profile, const TempFolder& folder, const std::string& name) {
  return folder.Write(name, ProfileToJson(profile));
}

}  // namespace sampler::test
