#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "analysis/profile/durations.h"
#include "analysis/render/names.h"
#include "analysis/render/text.h"
#include "analysis/views/calls/views.h"
#include "base/name_pattern.h"

namespace sampler {
namespace {

constexpr std::size_t kCallRowsInText = 30;
constexpr std::size_t kNamesInNote = 5;
constexpr std::size_t kMostRemarkNotes = 10;

// Probes with one name in one module: a function in several processes, or static namesakes.
struct FunctionCalls {
  std::string name;
  std::string module;
  bool probed = false;
  bool timed = false;
  bool inlined = false;
  std::set<std::string> problems;
  std::set<std::string> caveats;
  std::int64_t count = 0;
  Durations durations;

  std::int64_t untimed() const { return timed ? std::max(count - CountOf(durations), 0L) : 0; }
};

// A name that one program of a run lacks, as a shell or `make` does, and another has.
bool WasFoundElsewhere(const FunctionCalls& sum, const Profile& profile) {
  if (profile.processes.size() == 1 || !sum.module.empty()) return false;
  const base::NamePattern pattern(sum.name);
  return std::ranges::any_of(profile.probes, [&](const Probe& probe) {
    return !probe.module.empty() &&
           (pattern.Matches(probe.name) || sum.name == probe.module + ":" + probe.name);
  });
}

// The longest first, then the most called, and last what was not probed.
std::vector<FunctionCalls> SumCalls(const Profile& profile, const std::vector<bool>& inlined) {
  std::map<std::pair<std::string, std::string>, FunctionCalls> by_name;
  std::vector<FunctionCalls*> of_probe;
  for (const Probe& probe : profile.probes) {
    FunctionCalls& sum = by_name[{probe.name, probe.module}];
    sum.name = probe.name;
    sum.module = probe.module;
    sum.probed |= probe.problem.empty();
    sum.timed |= probe.timed && probe.problem.empty();
    sum.inlined |= inlined[of_probe.size()];
    if (!probe.problem.empty()) sum.problems.insert(probe.problem);
    if (!probe.caveat.empty()) sum.caveats.insert(probe.caveat);
    of_probe.push_back(&sum);
  }
  for (const CallTotals& totals : profile.call_totals) {
    of_probe[totals.probe]->count += totals.count;
    AddDurations(of_probe[totals.probe]->durations, totals.durations);
  }

  std::vector<FunctionCalls> sums;
  for (auto& [key, sum] : by_name) {
    if (!WasFoundElsewhere(sum, profile)) sums.push_back(std::move(sum));
  }
  std::ranges::stable_sort(sums, std::greater(), [](const FunctionCalls& sum) {
    return std::tuple(sum.probed, sum.durations.total_ns, sum.count);
  });
  return sums;
}

std::vector<std::string> RemarksOn(const FunctionCalls& sum) {
  std::vector<std::string> remarks;
  for (const std::string& problem : sum.problems) {
    remarks.push_back((sum.probed ? "not probed everywhere: " : "not probed: ") + problem);
  }
  remarks.insert(remarks.end(), sum.caveats.begin(), sum.caveats.end());
  if (sum.inlined) {
    remarks.emplace_back(sum.module.empty() ? "it was inlined, and inlined copies aren't counted"
                                            : "also inlined, and those copies aren't counted");
  }
  if (sum.untimed() > 0) {
    remarks.emplace_back("some calls were still running or could not be timed, and are in no time");
  }
  return remarks;
}

Row CallsRow(const FunctionCalls& sum) {
  const Durations& durations = sum.durations;
  const bool has_lengths = CountOf(durations) > 0;
  const auto length = [&](Nanoseconds ns) { return has_lengths ? Value(Seconds(ns)) : Value(); };
  const bool has_total = sum.timed && (has_lengths || sum.count == 0 || durations.total_ns > 0);
  return {sum.name,
          sum.probed ? Value(sum.count) : Value(),
          has_total ? Value(Seconds(durations.total_ns)) : Value(),
          length(durations.min_ns),
          length(Percentile(durations, kMedian)),
          length(Percentile(durations, kP99)),
          length(durations.max_ns),
          sum.module,
          sum.timed ? Value(sum.untimed()) : Value(),
          absl::StrJoin(RemarksOn(sum), "; "),
          length(Percentile(durations, kP999))};
}

// One note for each remark, however many functions share it.
std::vector<std::string> RemarkNotes(const std::vector<FunctionCalls>& sums) {
  std::map<std::string, std::vector<std::string>> names_by_remark;
  for (const FunctionCalls& sum : sums) {
    for (const std::string& remark : RemarksOn(sum)) {
      names_by_remark[remark].push_back(sum.module.empty() ? sum.name : ShortName(sum.name));
    }
  }
  std::vector<std::string> notes;
  for (auto& [remark, names] : names_by_remark) {
    const std::size_t more = names.size() - std::min(names.size(), kNamesInNote);
    names.resize(names.size() - more);
    notes.push_back(absl::StrCat(absl::StrJoin(names, ", "),
                                 more > 0 ? absl::StrCat(" and ", more, " more") : "", ": ", remark,
                                 remark.ends_with('?') ? "" : "."));
  }
  if (notes.size() > kMostRemarkNotes) {
    std::stable_partition(notes.begin(), notes.end(), [](const std::string& note) {
      return note.find(": not probed") != note.npos;
    });
    notes.resize(kMostRemarkNotes);
    notes.emplace_back("There are more such notes in the note column of --format csv and json.");
  }
  return notes;
}

}  // namespace

Sheet CallTotalsSheet(const Profile& profile, const std::vector<bool>& inlined) {
  const std::vector<FunctionCalls> sums = SumCalls(profile, inlined);
  const bool any_timed = std::ranges::any_of(sums, &FunctionCalls::timed);
  Sheet sheet;
  sheet.columns = {{"name", Kind::kFunction},
                   {"calls", Kind::kCount},
                   {"total_s", Kind::kSeconds, any_timed},
                   {"min_s", Kind::kSeconds, any_timed},
                   {"median_s", Kind::kSeconds, any_timed},
                   {"p99_s", Kind::kSeconds, any_timed},
                   {"max_s", Kind::kSeconds, any_timed},
                   {"module", Kind::kText},
                   {.key = "untimed", .kind = Kind::kCount, .in_text = false},
                   {.key = "note", .kind = Kind::kText, .in_text = false},
                   {.key = "p999_s",
                    .kind = Kind::kSeconds,
                    .in_text = any_timed,
                    .heading = "p99.9",
                    .before = "max_s"}};
  sheet.text_rows = kCallRowsInText;
  sheet.if_empty = "No function was probed. Run with SAMPLER_COUNT=NAME or SAMPLER_TIME=NAME.";
  sheet.notes = RemarkNotes(sums);

  std::int64_t calls = 0;
  for (const FunctionCalls& sum : sums) {
    sheet.rows.push_back(CallsRow(sum));
    calls += sum.count;
  }
  const std::int64_t probed = std::ranges::count_if(sums, &FunctionCalls::probed);
  sheet.summary = {{"calls", Kind::kCount, calls},
                   {"probed", Kind::kCount, probed},
                   {"refused", Kind::kCount, std::ssize(sums) - probed}};
  return sheet;
}

}  // namespace sampler
