#include "analysis/diff/side.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "analysis/render/sheet.h"
#include "format/profile_format.h"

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
    : options_(options), runs_(profile, *options.measure), total_cost_(runs_.Total()) {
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
  sampled_cost_ = SampleRows(runs_);
  AddTimedRows();
}

CostsByRow Side::SampleRows(const Runs& runs) const {
  CostsByRow rows;
  const auto add = [&](RowKind kind, const CostsByName& times) {
    for (const auto& [name, cost] : times) rows[{kind, name}] = cost;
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
  const auto add = [&](CostsByRow& table, const RowKey& key, Ref<Thread> thread, double amount) {
    table.try_emplace(key, runs_.count()).first->second[runs_.RunOfThread(thread)] += amount;
  };
  for (const SectionTotals& totals : profile.section_totals) {
    const RowKey key{RowKind::kSection, profile.sections[totals.section].name};
    add(counts_, key, totals.thread, static_cast<double>(totals.count));
    add(timed_cost_, key, totals.thread, Seconds(totals.durations.total_ns));
  }
  for (const CallTotals& totals : profile.call_totals) {
    const Probe& probe = profile.probes[totals.probe];
    const RowKey key{RowKind::kCall, StableName(probe.name)};
    add(counts_, key, totals.thread, static_cast<double>(totals.count));
    if (probe.timed) add(timed_cost_, key, totals.thread, Seconds(totals.durations.total_ns));
  }
  const Measure& measure = *options_.measure;
  if (measure.CountsWaiting() || timed_cost_.empty()) return;

  // The clock gives wall time, and the samples say what share of it was spent running. For work
  // that never waits that is far more exact than counting samples.
  if (!measure.with_waiting || measure.side ||
      std::ranges::count(profile.processes, 0, &Process::wait_hz) > 0) {
    timed_cost_.clear();
    return;
  }
  const CostsByRow sampled_wall_cost = SampleRows(Runs(profile, *measure.with_waiting));
  for (auto& [key, cost] : timed_cost_) {
    const PerRun running_cost = FindOrZeros(sampled_cost_, key);
    const PerRun wall_cost = FindOrZeros(sampled_wall_cost, key);
    for (std::size_t run = 0; run < cost.size(); ++run) {
      if (wall_cost[run] > 0) cost[run] *= running_cost[run] / wall_cost[run];
    }
  }
}

PerRun Side::FindOrZeros(const CostsByRow& times, const RowKey& key) const {
  const auto found = times.find(key);
  return found == times.end() ? PerRun(runs_.count()) : found->second;
}

double Side::UnsampledShare() const {
  const auto unsampled = functions_.find(std::string(format::kUnsampledFrame));
  return unsampled == functions_.end() ? 0 : Sum(unsampled->second) / Sum(total_cost_);
}

bool Side::IsSampledUnlike(const Side& other) const {
  constexpr double kLargestHarmlessShift = 0.1;
  return std::abs(UnsampledShare() - other.UnsampledShare()) > kLargestHarmlessShift;
}

void Side::AddKeysTo(std::set<RowKey>& keys) const {
  for (const auto& [key, cost] : sampled_cost_) keys.insert(key);
  for (const auto& [key, count] : counts_) keys.insert(key);
}

Series Side::CostOf(const RowKey& key) const {
  if (timed_cost_.contains(key)) return {.cost = timed_cost_.at(key)};
  if (sampled_cost_.contains(key)) return Sampled(sampled_cost_.at(key));
  return {.cost = PerRun(runs_.count())};
}

Series Side::WholeRun() const {
  const bool is_exact =
      options_.exact_totals && !options_.measure->states.empty() && !options_.measure->side;
  return is_exact ? Series{.cost = total_cost_} : Sampled(total_cost_);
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
  return {.total_cost = part.Total(), .inside_cost = SampleRows(part)};
}

PerRun Side::Outside(const Part& part, const RowKey& key) const {
  PerRun outside_cost = FindOrZeros(part.inside_cost, key);
  const PerRun sampled_cost = FindOrZeros(sampled_cost_, key);
  const PerRun cost = CostOf(key).cost;
  for (std::size_t run = 0; run < outside_cost.size(); ++run) {
    outside_cost[run] = std::max(part.total_cost[run] - outside_cost[run], 0.0);
    // The total is exact, so what chance gave a timed row's samples it took from the others.
    const double others_cost = total_cost_[run] - sampled_cost[run];
    if (others_cost > 0)
      outside_cost[run] *= std::max(total_cost_[run] - cost[run], 0.0) / others_cost;
  }
  return outside_cost;
}

}  // namespace sampler::diffing
