#include "input/refine.h"

#include <absl/strings/str_join.h>

#include <algorithm>

#include "analysis/filter/matching.h"
#include "analysis/filter/slow_passes.h"
#include "analysis/measure/critical_time.h"
#include "analysis/path/choose.h"
#include "analysis/profile/frames.h"
#include "analysis/profile/spinning.h"
#include "analysis/render/names.h"
#include "analysis/render/text.h"
#include "analysis/symbolize/openmp.h"
#include "base/values.h"
#include "input/input.h"
#include "input/path_end.h"

namespace sampler {
namespace {

absl::StatusOr<std::optional<Nanoseconds>> TimeFlag(const char* flag,
                                                    const std::optional<std::string>& text) {
  const std::optional<Nanoseconds> time_ns = text ? base::ParseDurationNs(*text) : std::nullopt;
  if (text && !time_ns) return Error(flag, " takes a time such as 1.5s, not \"", *text, "\"");
  return time_ns;
}

void TellWhatWasRemoved(const FilterOutcome& outcome, Input& input) {
  const Measure& measure = *input.measure;
  Weight left = outcome.before;
  std::vector<std::string> steps;
  for (const FilterOutcome::Step& step : outcome.steps) {
    absl::StrAppend(&input.filters, input.filters.empty() ? "" : " ", step.filter);
    const std::string amount = measure.Text(left - step.left);
    steps.push_back(outcome.steps.size() == 1 ? step.filter : step.filter + " (" + amount + ")");
    left = step.left;
  }
  const std::string whole = measure.TitledText(outcome.before);
  if (measure.is_level) {
    // A part of a run can have more of a level than its end has, so nothing is "removed".
    input.notes.push_back(absl::StrCat("Without ", input.filters, ", there would be ", whole, "."));
  } else if (&measure != &kCriticalTime || left != outcome.before) {
    // --slower-than removes nothing from the critical path: it chooses another.
    const Weight removed = outcome.before - left;
    const double percent = Percent(removed, outcome.before);
    input.notes.push_back(absl::StrCat("Removed ", measure.Text(removed), " of ",
                                       measure.Text(outcome.before), " ", measure.title, " (",
                                       FormatPercent(percent), ") by ", absl::StrJoin(steps, ", "),
                                       ". Shares are of the rest."));
    input.summary.push_back(measure.FieldOf("removed", measure.Cell(removed)));
    input.summary.push_back({"removed_pct", Kind::kPercent, percent});
  }
  if (outcome.estimated.sections) {
    input.notes.emplace_back("The filters cut through sections, so their totals are estimates.");
  }
  if (outcome.estimated.calls) {
    input.notes.emplace_back("Under these filters, call totals are estimated from the kept calls.");
  }
  input.has_estimated_events = outcome.estimated.events;
}

void TellOfUnbalancedRegions(Input& input) {
  constexpr std::size_t kMostRegions = 2;
  for (const UnbalancedRegion& region : FindUnbalancedRegions(input.profile)) {
    if (input.findings.size() == kMostRegions) return;
    input.findings.push_back(absl::StrCat(
        "An OpenMP region in ", ShortName(region.function),
        " is unbalanced: its busiest thread works ", FormatDuration(region.most_ns), ", and its ",
        region.threads, " threads ", FormatDuration(region.mean_ns), " on average."));
  }
}

}  // namespace

void Refinement::Declare(Flags& flags) {
  flags.Heading("Filters (lists take commas and globs)");
  flags.Value("--exclude", "FUNCTIONS", filters_.exclude, "Drop the samples under these functions");
  flags.Value("--focus", "FUNCTIONS", filters_.focus, "Keep only the samples under these");
  flags.Value("--hide", "FUNCTIONS", filters_.hide, "Fold these frames into their callers");
  flags.Value("--process", "PROCESSES", filters_.processes, "Keep these, by pid, program or title");
  flags.Value("--thread", "THREADS", filters_.threads, "Keep these threads, by name or tid");
  flags.Value("--core", "CORES", filters_.cores, "Keep what ran on these cores, such as 0,2-3");
  flags.Value("--phase", "PHASES", filters_.phases, "Keep these phases: NAME, N or a range 1-3");
  flags.Value("--section", "SECTIONS", filters_.sections, "Keep what ran inside these sections");
  flags.Value("--state", "STATES", filters_.states,
              "Keep running, ready or blocked time, spinning, or waits such as mutex");
  flags.Value("--slower-than", "LIMITS", filters_.slower_than,
              "Keep timed calls and passes that took this long: 50ms, p99, NAME=p99");
  flags.Value("--module", "MODULES", filters_.modules, "Keep the self time of these binaries");
  flags.Value("--from", "TIME", from_, "Drop what came before this time, such as 1.5s");
  flags.Value("--to", "TIME", to_, "Drop what came after this time");
  flags.Value("--path-end", "THREAD", path_end_, "End the critical path with this thread");
  flags.Heading("Symbols");
  flags.Switch("--inline", inline_, "Count inlined functions as functions of their own");
  flags.Switch("--no-inline", no_inline_, "Count them as part of the function that holds them");
  symbols_.Declare(flags);
  flags.Heading("Options");
}

std::vector<std::vector<std::string>> Refinement::TypedFlags() const {
  const std::pair<const char*, const std::vector<std::string>&> lists[] = {
      {"--exclude", filters_.exclude},
      {"--focus", filters_.focus},
      {"--hide", filters_.hide},
      {"--process", filters_.processes},
      {"--thread", filters_.threads},
      {"--core", filters_.cores},
      {"--phase", filters_.phases},
      {"--section", filters_.sections},
      {"--state", filters_.states},
      {"--slower-than", filters_.slower_than},
      {"--module", filters_.modules},
      {"--path-end", path_end_},
      {"--debug-dir", symbols_.debug_dirs()}};
  std::vector<std::vector<std::string>> flags;
  for (const auto& [flag, values] : lists) {
    for (const std::string& value : values) flags.push_back({flag, value});
  }
  if (from_) flags.push_back({"--from", *from_});
  if (to_) flags.push_back({"--to", *to_});
  if (no_inline_) flags.push_back({"--no-inline"});
  return flags;
}

bool Refinement::SelectsWaiting() const {
  if (filters_.states.empty()) return !filters_.slower_than.empty();
  return std::ranges::any_of(ListItems(filters_.states), [](const std::string& state) {
    return base::Lowercase(state) != "running" && base::Lowercase(state) != kSpinning;
  });
}

absl::StatusOr<Filters> Refinement::ParseFilters() const {
  if (inline_ && no_inline_) return Error("--inline and --no-inline contradict each other");
  Filters filters = filters_;
  SAMPLER_ASSIGN_OR_RETURN(filters.from_ns, TimeFlag("--from", from_));
  SAMPLER_ASSIGN_OR_RETURN(filters.to_ns, TimeFlag("--to", to_));
  if (const absl::Status cores = MatchCores({}, ListItems(filters.cores)).status(); !cores.ok()) {
    return Error("--core: ", cores.message());
  }
  for (const std::string& item : ListItems(filters.slower_than)) {
    const absl::Status limit = SlowLimit::Parse(item).status();
    if (!limit.ok()) return Error("--slower-than: ", limit.message());
  }
  return filters;
}

absl::Status Refinement::Apply(Input& input, CodeNeeds needs) const {
  SAMPLER_ASSIGN_OR_RETURN(Filters filters, ParseFilters());
  filters.measure = input.measure;
  input.asked_for_inlining = inline_;
  input.slow_limits = ListItems(filters.slower_than);
  if (needs.typical_calls) filters.slower_than.clear();
  filters.fold_inlined = no_inline_ || !(inline_ || needs.inlined_frames);

  // A function that a filter names may have been inlined.
  if (!no_inline_ && (inline_ || filters.NameFunctions())) {
    needs.detail = std::max(needs.detail, CodeDetail::kLines);
  }
  SAMPLER_ASSIGN_OR_RETURN(const std::vector<std::string> notes,
                           symbols_.Symbolize(input.profile, needs.detail));
  input.notes.insert(input.notes.end(), notes.begin(), notes.end());
  input.symbolizer = &symbols_.symbolizer();
  if (no_inline_) FoldInlinedFrames(input.profile);

  SAMPLER_RETURN_IF_ERROR(ChoosePathByFlags(path_end_, filters, input.profile));
  if (!input.measure->is_recorded(input.profile)) {
    return Error(input.measure->blindness(input.profile).note);
  }
  SAMPLER_ASSIGN_OR_RETURN(const FilterOutcome outcome, ApplyFilters(filters, input.profile));
  TellOfUnbalancedRegions(input);
  if (!outcome.steps.empty()) DropChains(input.profile);
  JoinOpenMpRegions(input.profile);
  input.notes.insert(input.notes.end(), outcome.warnings.begin(), outcome.warnings.end());
  if (!outcome.steps.empty()) TellWhatWasRemoved(outcome, input);
  return absl::OkStatus();
}

}  // namespace sampler
