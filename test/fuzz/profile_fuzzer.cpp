// Whatever the reader accepts must survive being written and read again, every filter, and every
// view and export that reads no other file.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <random>

#include "analysis/diff/diff.h"
#include "analysis/export/export.h"
#include "analysis/filter/filter.h"
#include "analysis/html/profile_page.h"
#include "analysis/merge/merger.h"
#include "analysis/profile/read.h"
#include "analysis/profile/validate.h"
#include "analysis/profile/write.h"
#include "analysis/render/render.h"
#include "analysis/views/calls/views.h"
#include "analysis/views/code/views.h"
#include "analysis/views/run/profile_notes.h"
#include "analysis/views/run/run_summary.h"
#include "analysis/views/run/views.h"

namespace sampler {
namespace {

void Render(const Profile& profile, absl::StatusOr<Sheet> sheet) {
  if (!sheet.ok()) return;
  sheet->notes = ProfileNotes(profile, "report", *AllMeasures().front());
  const std::string output =
      RenderText(*sheet, {.terminal = true, .width = 60}) + RenderCsv(*sheet) + RenderJson(*sheet);
  const bool controls_the_terminal = output.find('\x1b') != std::string::npos;
  if (controls_the_terminal) std::abort();
}

void ShowTheRun(const Profile& profile, const Measure& measure) {
  Render(profile, ReportSheet(profile, measure));
  Render(profile, ThreadsSheet(profile, measure));
  Render(profile, CoresSheet(profile, measure));
  Render(profile, StatSheet(profile));
  Render(profile, LocksSheet(profile));
  Render(profile, PhasesSheet(profile, measure));
  Render(profile, ProcessTreeSheet(profile, measure));
  Render(profile, ProcessGroupsSheet(profile, measure));
  Render(profile, ProcessesSheet(profile, measure));
  Render(profile, SectionsSheet(profile));
  Render(profile, CallTotalsSheet(profile, std::vector<bool>(profile.probes.size())));
  Render(profile, CallLogSheet(profile));
  if (const auto things = FindSlowPasses(profile, {"p90"}); things.ok())
    Render(profile, SlowSheet(profile, *things));
}

void DrillDown(const Profile& profile, const Measure& measure) {
  Render(profile, TreeSheet(profile, measure, {}));
  Render(profile, TreeSheet(profile, measure, {.invert = true}));
  Render(profile, CallersSheet(profile, measure, "*a*"));
  Render(profile, SourceLinesSheet(profile, measure, "*", /*context_lines=*/2));
  Render(profile, GroupsSheet(profile, measure, Grouping::kLine));
  Render(profile, RandomStacksSheet(profile, measure, /*count=*/2, /*seed=*/1));
}

void WriteOut(const Profile& profile, const Measure& measure) {
  for (const auto write : {ExportCallgrind, ExportCsv, ExportFolded, ExportPprof, ExportSpeedscope,
                           ExportSvg, ExportTrace}) {
    write(profile, measure).IgnoreError();
  }
}

void WritePage(const Profile& profile, const Measure& measure) {
  ProfilePage(profile, {.measure = &measure}).IgnoreError();
}

void MergeAndDiff(const Profile& profile, const Measure& measure) {
  ProfileMerger merger;
  merger.Add(profile);
  const Profile merged = std::move(merger).Finish();
  if (!Validate(merged).ok()) return;
  const bool has_time = Summarize(merged, measure).whole > 0;
  if (has_time) DiffProfiles(merged, merged, {.measure = &measure});
}

void Filter(const Profile& profile, const Measure& measure) {
  const std::array<Filters, 4> all = {{
      {.exclude = {"*b*"}, .hide = {"main"}, .fold_inlined = true},
      {.focus = {"*a*"}, .cores = {"0"}, .phases = {"1"}},
      {.threads = {"main"}, .sections = {"*"}, .states = {"running,mutex"}},
      {.from_ns = base::kNsPerMs, .to_ns = base::kNsPerSecond},
  }};
  for (const Filters& filters : all) {
    Profile filtered = profile;
    if (!ApplyFilters(filters, filtered).ok()) continue;
    if (!Validate(filtered).ok()) std::abort();
    Render(filtered, ReportSheet(filtered, measure));
  }
}

void RoundTrip(const Profile& profile, const Measure& /*measure*/) {
  const std::string json = ProfileToJson(profile);
  const auto copy = ParseProfile(json);
  if (!copy.ok() || ProfileToJson(*copy) != json) std::abort();
}

}  // namespace
}  // namespace sampler

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sampler;  // NOLINT(google-build-using-namespace)
  const auto profile = ParseProfile({reinterpret_cast<const char*>(data), size});
  if (!profile.ok()) return 0;

  // One use for each input keeps a run short.
  constexpr std::array kUses = {RoundTrip, ShowTheRun,   DrillDown, WriteOut,
                                WritePage, MergeAndDiff, Filter};
  kUses[size % kUses.size()](*profile, *AllMeasures()[size / kUses.size() % AllMeasures().size()]);
  return 0;
}

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

// Nearly every change of bytes breaks the JSON, so most mutations put an edge value in a number.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t max_size, unsigned seed) {
  constexpr std::array kEdges = {"-1",
                                 "0",
                                 "1",
                                 "2",
                                 "3",
                                 "65536",
                                 "2147483647",
                                 "1000000000000",
                                 "4000000000000000000",
                                 "9223372036854775807",
                                 "1e308"};
  constexpr std::string_view kNumberCharacters = "-0123456789";
  std::minstd_rand random(seed);
  std::string text(reinterpret_cast<const char*>(data), size);
  const std::size_t digit = text.find_first_of(kNumberCharacters, random() % (size + 1));
  if (digit == std::string::npos || random() % 3 == 0)
    return LLVMFuzzerMutate(data, size, max_size);

  const std::size_t start = text.find_last_not_of(kNumberCharacters, digit) + 1;
  const std::size_t end = text.find_first_not_of(kNumberCharacters, digit);
  text.replace(start, end - start, kEdges[random() % kEdges.size()]);
  text.resize(std::min(text.size(), max_size));
  std::ranges::copy(text, data);
  return text.size();
}
