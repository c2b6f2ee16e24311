#include "analysis/filter/filter.h"

#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "analysis/filter/hide.h"
#include "analysis/filter/matching.h"
#include "analysis/filter/path_filters.h"
#include "analysis/filter/selection.h"
#include "analysis/filter/slow_passes.h"
#include "analysis/filter/time_window.h"
#include "analysis/profile/frames.h"
#include "analysis/profile/origins.h"
#include "analysis/profile/references.h"
#include "analysis/profile/stacks.h"
#include "base/units.h"
#include "base/values.h"

namespace sampler {
namespace {

using Items = std::vector<std::string>;

std::string SecondsText(Nanoseconds time_ns) {
  return absl::StrFormat("%gs", static_cast<double>(time_ns) / base::kNsPerSecond);
}

// One method for each filter. Those that leave exact totals run first.
class FilterRun {
 public:
  FilterRun(const Filters& filters, Profile& profile)
      : filters_(filters), profile_(profile), selection_(profile) {}

  absl::StatusOr<FilterOutcome> Run() && {
    RememberRunStarts(profile_);
    outcome_.before = WeighAll(profile_, *filters_.measure);
    SAMPLER_RETURN_IF_ERROR(Step("--process", filters_.processes, &FilterRun::SelectProcesses));
    // Before the phases, since a call may begin in one and end in the next.
    SAMPLER_RETURN_IF_ERROR(Step("--slower-than", filters_.slower_than, &FilterRun::SelectSlow));
    SAMPLER_RETURN_IF_ERROR(Step("--phase", filters_.phases, &FilterRun::SelectPhases));
    SAMPLER_RETURN_IF_ERROR(Step("--thread", filters_.threads, &FilterRun::SelectThreads));
    SAMPLER_RETURN_IF_ERROR(SelectWindow());
    SAMPLER_RETURN_IF_ERROR(Step("--section", filters_.sections, &FilterRun::SelectSections));
    SAMPLER_RETURN_IF_ERROR(Step("--core", filters_.cores, &FilterRun::SelectCores));
    SAMPLER_RETURN_IF_ERROR(Step("--state", filters_.states, &FilterRun::SelectStates));
    SAMPLER_RETURN_IF_ERROR(Step("--module", filters_.modules, &FilterRun::SelectModules));
    SAMPLER_RETURN_IF_ERROR(Step("--focus", filters_.focus, &FilterRun::Focus));
    for (const std::string& item : ListItems(filters_.exclude)) {
      SAMPLER_RETURN_IF_ERROR(Step("--exclude", {item}, &FilterRun::Exclude));
    }

    // Misses are told while every function is still there to be found.
    const Items hidden = ListItems(filters_.hide);
    Warn("--hide", MatchFunctions(profile_, hidden));
    if (!outcome_.steps.empty()) selection_.Finish();
    if (filters_.fold_inlined) {
      FoldInlinedFrames(profile_, MatchFunctions(profile_, ListItems(filters_.focus)).rows);
    }
    if (!hidden.empty()) HideFunctions(profile_, MatchFunctions(profile_, hidden).rows);
    outcome_.estimated = selection_.estimated();
    return std::move(outcome_);
  }

 private:
  using Method = absl::StatusOr<Match> (FilterRun::*)(const Items&);

  absl::Status Step(std::string_view flag, const std::vector<std::string>& lists, Method method) {
    if (lists.empty()) return absl::OkStatus();
    const Items items = ListItems(lists);
    if (items.empty()) return Error(std::string(flag), " needs a value");
    const absl::StatusOr<Match> match = (this->*method)(items);
    if (!match.ok()) return Error(std::string(flag), ": ", match.status().message());
    Warn(flag, *match);
    RecordStep(absl::StrCat(std::string(flag), " ", absl::StrJoin(items, ",")));
    return absl::OkStatus();
  }

  void Warn(std::string_view flag, const Match& match) {
    for (const std::string& miss : match.misses) {
      outcome_.warnings.push_back(absl::StrCat(std::string(flag), ": ", miss));
    }
  }

  void RecordStep(std::string filter) {
    outcome_.steps.push_back({std::move(filter), WeighAll(profile_, *filters_.measure)});
  }

  // To select by names of which none exists is a mistake, not a question with an empty answer.
  static absl::StatusOr<Match> Required(Match match) {
    if (!match.any) return Error(absl::StrJoin(match.misses, "; "));
    return match;
  }

  absl::StatusOr<Match> SelectPhases(const Items& items) {
    SAMPLER_ASSIGN_OR_RETURN(Match match, Required(MatchPhases(profile_, items)));
    selection_.KeepPhases(match.rows);
    for (std::size_t index = 0; index < match.rows.size(); ++index) {
      const Phase& phase = profile_.phases[index];
      if (!match.rows[index] || phase.last_number <= phase.number) continue;
      match.misses.push_back(absl::StrCat("phases ", phase.number, "-", phase.last_number,
                                          " were folded at the memory cap and count as one"));
    }
    return match;
  }

  absl::StatusOr<Match> SelectProcesses(const Items& items) {
    SAMPLER_ASSIGN_OR_RETURN(Match match, Required(MatchProcesses(profile_, items)));
    selection_.KeepThreads(match.rows);
    return match;
  }

  absl::StatusOr<Match> SelectThreads(const Items& items) {
    SAMPLER_ASSIGN_OR_RETURN(Match match, Required(MatchThreads(profile_, items)));
    selection_.KeepThreads(match.rows);
    return match;
  }

  absl::Status SelectWindow() {
    const auto& [from_ns, to_ns] = std::tie(filters_.from_ns, filters_.to_ns);
    if (!from_ns && !to_ns) return absl::OkStatus();
    Items flags;
    if (from_ns) flags.push_back("--from " + SecondsText(*from_ns));
    if (to_ns) flags.push_back("--to " + SecondsText(*to_ns));
    const std::string filter = absl::StrJoin(flags, " ");
    if (to_ns && *to_ns <= from_ns.value_or(0)) return Error(filter, ": that is no time at all");

    const TimeWindow window(profile_, from_ns, to_ns);
    const std::vector<bool> phases = window.OverlappedPhases(profile_);
    if (!phases.empty() && std::ranges::count(phases, true) == 0) {
      const Phase first = std::ranges::min(profile_.phases, {}, &Phase::start_ns);
      const Phase last = std::ranges::max(profile_.phases, {}, &Phase::end_ns);
      return Error(filter, ": the profile covers only ", SecondsText(first.start_ns), " to ",
                   SecondsText(last.end_ns));
    }
    selection_.KeepPhases(phases);
    const auto begins_inside = [&](const Call& call) {
      return window.For(profile_.threads[call.thread]).Contains(call.time_ns);
    };
    // A section's time is cut at the window's ends, so a pass counts if any of it is inside.
    const auto counts_as_inside = [&](const Pass& pass) {
      const TimeSpan bounds = window.For(profile_.threads[pass.thread]);
      if (pass.probe != kNone) return bounds.Contains(pass.time_ns);
      return pass.time_ns < bounds.end_ns && pass.time_ns + pass.duration_ns > bounds.start_ns;
    };
    selection_.KeepStretchesOfTime({.kept_ns = window.KeptDurations(profile_),
                                    .calls = RowsWhere(profile_.calls, begins_inside),
                                    .passes = RowsWhere(profile_.passes, counts_as_inside)});
    KeepPiecesInWindow(profile_, window);
    window.Clip(profile_);
    RecordStep(filter);
    return absl::OkStatus();
  }

  absl::StatusOr<Match> SelectSlow(const Items& items) {
    SAMPLER_ASSIGN_OR_RETURN(const std::vector<TimedThing> things, FindSlowPasses(profile_, items));
    std::ranges::move(SlowPassNotes(profile_, things), std::back_inserter(outcome_.warnings));
    std::vector<Pass> slow;
    for (const TimedThing& thing : things)
      std::ranges::copy(thing.slow_passes, std::back_inserter(slow));
    const PassSpans spans(profile_, std::move(slow));
    // By their middles, since a call's start is read a little before its pass begins.
    Selection::Stretches stretches{
        .calls = RowsWhere(profile_.calls,
                           [&](const Call& call) {
                             return spans.Contain(call.thread,
                                                  call.time_ns + call.duration_ns.value_or(0) / 2);
                           }),
        .passes = RowsWhere(profile_.passes, [&](const Pass& pass) {
          return spans.Contain(pass.thread, pass.time_ns + pass.duration_ns / 2);
        })};
    for (const Sample& sample : profile_.samples) {
      stretches.kept_ns.push_back(spans.Contain(sample) ? sample.duration_ns : 0);
    }
    const TimedTotals unfiltered = SharpenedTotals(profile_);
    selection_.KeepStretchesOfTime(stretches);
    KeepSlowTotals(things, unfiltered, profile_);
    return Match();
  }

  absl::StatusOr<Match> SelectSections(const Items& items) {
    SAMPLER_ASSIGN_OR_RETURN(Match match, Required(MatchSections(profile_, items)));
    selection_.KeepSections(match.rows);
    KeepPiecesInSections(profile_, match.rows);
    if (!profile_.call_totals.empty()) {
      match.misses.emplace_back("calls don't record their sections, so all of them are counted");
    }
    return match;
  }

  absl::StatusOr<Match> SelectCores(const Items& items) {
    SAMPLER_ASSIGN_OR_RETURN(Match match, MatchCores(profile_, items));
    KeepMatchingPieces(profile_, MatchCores, items);
    selection_.KeepSamples(match.rows);
    const auto is_on_core = [&](const auto& row) {
      return std::ranges::any_of(items, [&](const std::string& item) {
        return NumberRange::Parse(item).value_or(NumberRange()).Contains(row.core);
      });
    };
    selection_.KeepCalls(RowsWhere(profile_.calls, is_on_core));
    std::erase_if(profile_.heap_blocks, std::not_fn(is_on_core));
    return match;
  }

  absl::StatusOr<Match> SelectStates(const Items& items) {
    SAMPLER_ASSIGN_OR_RETURN(Match match, MatchStates(profile_, items));
    KeepMatchingPieces(profile_, MatchStates, items);
    selection_.KeepSamples(match.rows);
    // A thread that allocates is running.
    if (std::ranges::count(items, ThreadStateName(ThreadState::kRunning), base::Lowercase) == 0) {
      profile_.heap_blocks.clear();
    }
    return match;
  }

  absl::StatusOr<Match> SelectModules(const Items& items) {
    SAMPLER_ASSIGN_OR_RETURN(Match match, Required(MatchModules(profile_, items)));
    KeepStacks(RowsWhere(profile_.stacks, [&](const Stack& stack) {
      const Ref<Module> module =
          profile_.functions[profile_.locations[stack.location].function].module;
      return module != kNone && match.rows[module];
    }));
    return match;
  }

  absl::StatusOr<Match> Focus(const Items& items) {
    SAMPLER_ASSIGN_OR_RETURN(Match match, Required(MatchFunctions(profile_, items)));
    KeepStacks(StacksThrough(profile_, match.rows));
    return match;
  }

  absl::StatusOr<Match> Exclude(const Items& items) {
    Match match = MatchFunctions(profile_, items);
    std::vector<bool> stacks = StacksThrough(profile_, match.rows);
    stacks.flip();
    if (match.any) KeepStacks(stacks);
    return match;
  }

  void KeepStacks(const std::vector<bool>& stacks) {
    const auto has_kept_stack = [&](const auto& row) -> bool { return stacks[row.stack]; };
    selection_.KeepSamples(RowsWhere(profile_.samples, has_kept_stack));
    selection_.KeepCalls(RowsWhere(profile_.calls, has_kept_stack));
    // Those two have totals to keep in step. Any other table just loses its rows.
    ForEachTableOfThreads(profile_, [&]<typename Row>(Table<Row>& table) {
      if constexpr (RefersTo<Row, Stack>()) std::erase_if(table, std::not_fn(has_kept_stack));
    });
  }

  const Filters& filters_;
  Profile& profile_;
  Selection selection_;

  FilterOutcome outcome_;
};

}  // namespace

absl::StatusOr<FilterOutcome> ApplyFilters(const Filters& filters, Profile& profile) {
  return FilterRun(filters, profile).Run();
}

}  // namespace sampler
