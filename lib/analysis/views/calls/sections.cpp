#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/profile/durations.h"
#include "analysis/render/text.h"
#include "analysis/views/calls/views.h"

namespace sampler {
namespace {

struct SectionSum {
  std::string name;
  std::int64_t count = 0;
  std::int64_t left_open = 0;
  std::int64_t unmatched_stops = 0;
  Durations durations;
  Nanoseconds cpu_ns = 0;
};

// The longest first. A section that a filter left nothing of has no entry.
std::vector<SectionSum> SumSections(const Profile& profile) {
  std::map<std::string, SectionSum> by_name;
  for (const SectionTotals& totals : profile.section_totals) {
    SectionSum& sum = by_name[profile.sections[totals.section].name];
    sum.count += totals.count;
    sum.left_open += totals.left_open;
    sum.unmatched_stops += totals.unmatched_stops;
    AddDurations(sum.durations, totals.durations);
  }

  std::vector<Nanoseconds> cpu_ns_by_set(profile.section_sets.size());
  for (const Sample& sample : profile.samples) {
    if (sample.state == ThreadState::kRunning && sample.section_set != kNone) {
      cpu_ns_by_set[sample.section_set] += sample.duration_ns;
    }
  }
  for (std::size_t set = 0; set < cpu_ns_by_set.size(); ++set) {
    if (cpu_ns_by_set[set] == 0) continue;
    std::set<std::string> names;
    for (const Ref<Section> section : profile.section_sets[set]) {
      names.insert(profile.sections[section].name);
    }
    for (const std::string& name : names) by_name[name].cpu_ns += cpu_ns_by_set[set];
  }

  std::vector<SectionSum> sums;
  for (auto& [name, sum] : by_name) {
    sum.name = name;
    sums.push_back(std::move(sum));
  }
  std::ranges::stable_sort(sums, std::greater(),
                           [](const SectionSum& sum) { return sum.durations.total_ns; });
  return sums;
}

Row SectionRow(const SectionSum& sum) {
  const Durations& durations = sum.durations;
  const bool has_lengths = CountOf(durations) > 0;
  const auto length = [&](Nanoseconds ns) { return has_lengths ? Value(Seconds(ns)) : Value(); };
  return {sum.name,
          sum.count,
          Seconds(durations.total_ns),
          Seconds(sum.cpu_ns),
          length(durations.min_ns),
          length(Percentile(durations, kMedian)),
          length(Percentile(durations, kP99)),
          length(durations.max_ns),
          sum.left_open,
          sum.unmatched_stops,
          length(Percentile(durations, kP999))};
}

void NoteUnpairedMarks(const SectionSum& sum, std::vector<std::string>& notes) {
  if (sum.left_open > 0) {
    notes.push_back(absl::StrCat("[", sum.name, "] was left open ", Plural(sum.left_open, "time"),
                                 ". A pass without a stop is not in count or wall."));
  }
  if (sum.unmatched_stops > 0) {
    notes.push_back(absl::StrCat("[", sum.name, "] was stopped without a start ",
                                 Plural(sum.unmatched_stops, "time"), "."));
  }
}

}  // namespace

Sheet SectionsSheet(const Profile& profile) {
  Sheet sheet;
  sheet.columns = {
      {"name", Kind::kText},
      {"count", Kind::kCount},
      {"wall_s", Kind::kSeconds},
      {"cpu_s", Kind::kSeconds},
      {"min_s", Kind::kSeconds},
      {"median_s", Kind::kSeconds},
      {"p99_s", Kind::kSeconds},
      {"max_s", Kind::kSeconds},
      {.key = "left_open", .kind = Kind::kCount, .in_text = false},
      {.key = "unmatched_stops", .kind = Kind::kCount, .in_text = false},
      {.key = "p999_s", .kind = Kind::kSeconds, .heading = "p99.9", .before = "max_s"}};
  sheet.if_empty =
      "No section ran. Mark one with '#pragma profile NAME start' and 'stop', and build with "
      "'sampler cc'.";
  std::int64_t passes = 0;
  for (const SectionSum& sum : SumSections(profile)) {
    sheet.rows.push_back(SectionRow(sum));
    NoteUnpairedMarks(sum, sheet.notes);
    passes += sum.count;
  }
  sheet.summary = {{"sections", Kind::kCount, static_cast<std::int64_t>(sheet.rows.size())},
                   {"passes", Kind::kCount, passes}};
  return sheet;
}

}  // namespace sampler
