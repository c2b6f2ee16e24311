#include "analysis/diff/side.h"

#include <algorithm>
#include <filesystem>

#include "analysis/render/sheet.h"

namespace sampler::diffing {
namespace {

// Two checkouts of a project differ in their folders, so a file goes by its last name.
std::string GroupName(const Profile& profile, const StableNames& names, const Location& location,
                      RowKind by) {
  const Function& function = profile.functions[location.function];
  if (function.module == kNone) return function.name;
  if (by == RowKind::kFile && location.file != kNone) {
    return std::filesystem::path(profile.files[location.file].path).filename();
  }
  const std::string module = names.OfModule(profile, function.module);
  return by == RowKind::kFile ? "[no source in " + module + "]" : module;
}

}  // namespace

Side::Side(const Profile& profile, const StableNames& names, const DiffOptions& options)
    : options_(options), runs_(profile, options.clock), total_s_(runs_.Total()) {
  for (Ref<Function> function = 0; function < std::ssize(profile.functions); ++function) {
    function_names_.push_back(names.OfFunction(profile, function));
  }
  const bool by_function = options.by != RowKind::kFile && options.by != RowKind::kModule;
  if (by_function) options_.by = RowKind::kFunction;
  for (const Location& location : profile.locations) {
    function_of_location_.push_back(function_names_[location.function]);
    row_of_location_.push_back(by_function ? function_names_[location.function]
                                           : GroupName(profile, names, location, options.by));
  }
  functions_ = runs_.ByLocation(function_of_location_, /*inclusive=*/false);
  sampled_s_ = SampleRows(runs_);
  AddTimedRows();
}

TimesByRow Side::SampleRows(const Runs& runs) const {
  TimesByRow rows;
  const auto add = [&](RowKind kind, const TimesByName& times) {
    for (const auto& [name, time_s] : times) rows[{kind, name}] = time_s;
  };
  add(options_.by, runs.ByLocation(row_of_location_, options_.inclusive));
  add(RowKind::kSection, runs.BySection());

  std::set<std::string> probed;
  for (const Probe& probe : runs.profile().probes) {
    if (probe.problem.empty()) probed.insert(StableName(probe.name));
  }
  if (probed.empty()) return rows;
  std::vector<std::string> probe_of_location = function_of_location_;
  for (std::string& name : probe_of_location) {
    if (!probed.contains(name)) name.clear();
  }
  add(RowKind::kCall, runs.ByLocation(probe_of_location, /*inclusive=*/true));
  return rows;
}

void Side::AddTimedRows() {
  const Profile& profile = runs_.profile();
  const auto add = [&](TimesByRow& table, const RowKey& key, Ref<Thread> thread, double amount) {
    table.try_emplace(key, runs_.count()).first->second[runs_.RunOfThread(thread)] += amount;
  };
  for (const SectionTotals& totals : profile.section_totals) {
    const RowKey key{RowKind::kSection, profile.sections[totals.section].name};
    add(counts_, key, totals.thread, static_cast<double>(totals.count));
    add(timed_s_, key, totals.thread, Seconds(totals.durations.total_ns));
  }
  for (const CallTotals& totals : profile.call_totals) {
    const Probe& probe = profile.probes[totals.probe];
    const RowKey key{RowKind::kCall, StableName(probe.name)};
    add(counts_, key, totals.thread, static_cast<double>(totals.count));
    if (probe.timed) add(timed_s_, key, totals.thread, Seconds(totals.durations.total_ns));
  }
  if (options_.clock == Clock::kWall || timed_s_.empty()) return;

  // The clock gives wall time, and the samples say what share of it was spent running. For work
  // that never waits that is far more exact than counting samples.
  if (std::ranges::count(profile.processes, 0, &Process::wait_hz) > 0) {
    timed_s_.clear();
    return;
  }
  const TimesByRow sampled_wall_s = SampleRows(Runs(profile, Clock::kWall));
  for (auto& [key, time_s] : timed_s_) {
    const PerRun running_s = FindOrZeros(sampled_s_, key);
    const PerRun wall_s = FindOrZeros(sampled_wall_s, key);
    for (std::size_t run = 0; run < time_s.size(); ++run) {
      if (wall_s[run] > 0) time_s[run] *= running_s[run] / wall_s[run];
    }
  }
}

PerRun Side::FindOrZeros(const TimesByRow& times, const RowKey& key) const {
  const auto found = times.find(key);
  return found == times.end() ? PerRun(runs_.count()) : found->second;
}

void Side::AddKeysTo(std::set<RowKey>& keys) const {
  for (const auto& [key, time_s] : sampled_s_) keys.insert(key);
  for (const auto& [key, count] : counts_) keys.insert(key);
}

Series Side::TimeOf(const RowKey& key) const {
  if (timed_s_.contains(key)) return {.time_s = timed_s_.at(key)};
  if (sampled_s_.contains(key)) return Sampled(sampled_s_.at(key));
  return {.time_s = PerRun(runs_.count())};
}

Series Side::WholeRun() const {
  return options_.exact_totals ? Series{.time_s = total_s_} : Sampled(total_s_);
}

std::optional<double> Side::MeanCountOf(const RowKey& key) const {
  if (key.kind != RowKind::kSection && key.kind != RowKind::kCall) return std::nullopt;
  return Mean(FindOrZeros(counts_, key));
}

Side::Part Side::PartOf(const std::set<std::string>& functions) const {
  std::vector<bool> kept;
  kept.reserve(function_names_.size());
  for (const std::string& name : function_names_) kept.push_back(functions.contains(name));
  const Runs part = runs_.Only(kept);
  return {.total_s = part.Total(), .inside_s = SampleRows(part)};
}

PerRun Side::Outside(const Part& part, const RowKey& key) const {
  PerRun outside_s = FindOrZeros(part.inside_s, key);
  const PerRun sampled_s = FindOrZeros(sampled_s_, key);
  const PerRun time_s = TimeOf(key).time_s;
  for (std::size_t run = 0; run < outside_s.size(); ++run) {
    outside_s[run] = std::max(part.total_s[run] - outside_s[run], 0.0);
    // The total is exact, so what chance gave a timed row's samples it took from the others.
    const double others_s = total_s_[run] - sampled_s[run];
    if (others_s > 0) outside_s[run] *= std::max(total_s_[run] - time_s[run], 0.0) / others_s;
  }
  return outside_s;
}

}  // namespace sampler::diffing
