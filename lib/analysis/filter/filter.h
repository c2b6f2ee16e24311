// Filters turn a profile into a smaller one that is valid in its own right: the threads' totals,
// the phases, the sections and the calls all follow the samples. docs/filters.md has the rules.
//
//   SAMPLER_ASSIGN_OR_RETURN(FilterOutcome outcome, ApplyFilters({.exclude = {"load"}}, profile));
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/measure/measure.h"
#include "analysis/profile/status.h"

namespace sampler {

// Each string is a comma-separated list, as typed. A sample stays if every filter that is given
// keeps it, and a filter keeps what any of its items matches.
struct Filters {
  std::vector<std::string> exclude;
  std::vector<std::string> focus;
  std::vector<std::string> hide;
  std::vector<std::string> threads;
  std::vector<std::string> cores;
  std::vector<std::string> phases;
  std::vector<std::string> sections;
  std::vector<std::string> states;
  std::vector<std::string> modules;
  std::vector<std::string> processes;
  std::vector<std::string> slower_than;
  std::optional<Nanoseconds> from_ns;
  std::optional<Nanoseconds> to_ns;

  // Folds inlined frames once the filters have seen them. Those named by `focus` stay.
  bool fold_inlined = false;
  // What the outcome is told in.
  const Measure* measure = AllMeasures().front();

  bool NameFunctions() const { return !exclude.empty() || !focus.empty() || !hide.empty(); }
};

// What was measured for whole threads and phases, and had to be scaled to the part that is left.
struct Estimated {
  bool events = false;  // System time, switches, faults, migrations and counters.
  bool sections = false;
  bool calls = false;
};

struct FilterOutcome {
  struct Step {
    std::string filter;  // "--exclude load"
    Weight left = 0;     // After it and the steps before it.
  };
  Weight before = 0;
  std::vector<Step> steps;
  Estimated estimated;
  std::vector<std::string> warnings;  // Such as a name that matches nothing.
};

// Fails if a value is malformed, or if none of the names given to `focus`, `threads`, `phases`,
// `sections`, `modules` or `processes` is in the profile, which is then left in no defined state.
absl::StatusOr<FilterOutcome> ApplyFilters(const Filters& filters, Profile& profile);

}  // namespace sampler
