// Compares two sets of runs, and tells change from noise. docs/regressions.md has the statistics.
//
//   const Diff diff = DiffProfiles(old_runs, new_runs, {.inclusive = true});
//   if (!Regressions(diff, 5).empty()) ...
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/measure/measure.h"

namespace sampler {

enum class Verdict : std::uint8_t { kSlower, kFaster, kSame, kInconclusive };
std::string_view VerdictName(Verdict verdict);

enum class RowKind : std::uint8_t { kFunction, kLine, kFile, kModule, kSection, kCall, kRun };
std::string_view RowKindName(RowKind kind);

inline constexpr std::string_view kWholeRunName = "[whole run]";

// New over old, with its interval. `ratio` and `high` are infinite for what is new.
struct Change {
  double ratio = 1;
  double low = 1;
  double high = 1;
  Verdict verdict = Verdict::kInconclusive;
  std::optional<std::int64_t> runs_needed;  // A side, to settle an inconclusive verdict.
};

// +20 for a ratio of 1.2.
constexpr double ChangePercent(double ratio) { return 100 * (ratio - 1); }

struct DiffRow {
  std::string name;
  RowKind kind = RowKind::kFunction;
  std::string function;  // Of a line.
  double old_cost = 0;   // Means of the runs, as Measure::Number gives them.
  double new_cost = 0;
  Change change;             // The row's own, without the common factor. For a line: of its share.
  double at_stake_cost = 0;  // What that change adds to a run; negative if it saves time.
  std::optional<double> old_count;  // Passes or calls in a run.
  std::optional<double> new_count;
};

struct DiffOptions {
  static constexpr double kDefaultMarginPercent = 5;

  const Measure* measure = AllMeasures().front();
  RowKind by = RowKind::kFunction;  // Or kLine, kFile or kModule.
  bool inclusive = false;

  // The runs took turns on one machine, so what is common to all rows is the program's doing.
  bool interleaved = false;

  // No filter cut through threads, so a run's total is the kernel's and has no sampling error.
  bool exact_totals = false;

  // A row is "same" if its interval lies within this.
  double margin_percent = kDefaultMarginPercent;

  // A slower machine changes times, but not bytes or counts.
  bool IsOfTime() const { return measure->unit == &kTime; }
  bool MayBeMachine() const { return IsOfTime() && !interleaved; }
};

struct Diff {
  DiffOptions options;
  std::int64_t old_runs = 0;
  std::int64_t new_runs = 0;

  // Its change is the measured one, common factor included.
  DiffRow whole;

  // The part of the whole run's ratio that is known to be the program's.
  double attributable_ratio = 1;

  // From a run's start to its end. It shows waiting that the CPU clock doesn't; it gates nothing.
  Change elapsed;

  // What all rows have in common. Absent if one function leaves nothing to compare it with; the
  // rows' changes are then the measured ones.
  std::optional<Change> common;

  // The sides' shares of [unsampled] time are far apart, so no row has a verdict.
  bool is_sampled_unevenly = false;

  std::vector<DiffRow> rows;  // By the time at stake.
};

// Each profile holds all runs of its side, merged; Process::run tells them apart. Both must have
// weight by the options' measure.
Diff DiffProfiles(const Profile& old_profile, const Profile& new_profile,
                  const DiffOptions& options);

// What fails a gate: the whole run, and the rows that take at least 2% of it, if slower by more
// than `percent`.
std::vector<const DiffRow*> Regressions(const Diff& diff, double percent);

}  // namespace sampler
