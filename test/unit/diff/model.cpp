#include "model.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "base/units.h"

namespace sampler::test {
namespace {

Nanoseconds ToNanoseconds(double seconds) { return std::llround(seconds * base::kNsPerSecond); }

void AddRun(const Model& model, std::mt19937& random, Profile& profile) {
  const auto run = static_cast<Index>(profile.processes.size());
  profile.processes.push_back({.run = std::to_string(run), .start_unix_us = run, .wait_hz = 100});
  profile.threads.push_back({.process = run});
  profile.phases.push_back({.process = run});

  std::normal_distribution<double> normal;
  const double speed = model.machine * std::exp(model.machine_noise * normal(random));
  std::vector<double> seconds;
  double total_s = 0;
  double section_s = 0;
  for (const ModelFunction& function : model.functions) {
    seconds.push_back(function.seconds * speed * std::exp(model.row_noise * normal(random)));
    total_s += seconds.back();
    if (function.in_section) section_s += seconds.back();
  }
  // The number of samples follows the exact total; which function each one finds is chance.
  std::vector<int> counts;
  double samples = 0;
  for (const double time_s : seconds) {
    counts.push_back(std::poisson_distribution<int>(time_s / kModelSampleSeconds)(random));
    samples += counts.back();
  }
  for (Index i = 0; i < std::ssize(counts); ++i) {
    profile.samples.push_back({.thread = run,
                               .phase = run,
                               .stack = i + 1,
                               .duration_ns = ToNanoseconds(total_s * counts[i] / samples),
                               .count = counts[i],
                               .section_set = model.functions[i].in_section ? 0 : kNone});
  }
  if (section_s == 0) return;
  profile.section_totals.push_back({.thread = run,
                                    .phase = run,
                                    .count = 1,
                                    .durations = {.total_ns = ToNanoseconds(section_s)}});
}

}  // namespace

Model Model::With(const std::string& name, double factor) const {
  Model changed = *this;
  std::ranges::find(changed.functions, name, &ModelFunction::name)->seconds *= factor;
  return changed;
}

double Model::SecondsOf(const std::string& name) const {
  double seconds = 0;
  for (const ModelFunction& function : functions) {
    if (function.name == name || (name == "solve" && function.in_section)) {
      seconds += function.seconds;
    }
  }
  return seconds;
}

Model UsualModel() {
  Model model{.functions = {{"hot", 1.2, true}, {"warm", 0.6}, {"mild", 0.39}}};
  for (int i = 1; i <= 9; ++i) model.functions.push_back({"small" + std::to_string(i), 0.018 * i});
  return model;
}

Profile Simulate(const Model& model, std::mt19937& random) {
  Profile profile{.functions = {{.name = "main"}},
                  .locations = {{}},
                  .stacks = {{}},
                  .sections = {{"solve"}},
                  .section_sets = {{0}}};
  for (const ModelFunction& function : model.functions) {
    const auto index = static_cast<Index>(profile.functions.size());
    profile.functions.push_back({.name = function.name});
    profile.locations.push_back({.function = index});
    profile.stacks.push_back({.parent = 0, .location = index});
  }
  for (int run = 0; run < model.runs; ++run) AddRun(model, random, profile);
  return profile;
}

const DiffRow& RowNamed(const Diff& diff, std::string_view name) {
  const auto row = std::ranges::find(diff.rows, name, &DiffRow::name);
  if (row == diff.rows.end()) throw std::invalid_argument("no row " + std::string(name));
  return *row;
}

}  // namespace sampler::test
