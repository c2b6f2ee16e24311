// Whatever the reader accepts must survive being written and read again, every filter, and every
// view and export that reads no other file.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <random>

#include "analysis/calls/call_tables.h"
#include "analysis/diff/diff.h"
#include "analysis/drilldown/annotate.h"
#include "analysis/drilldown/callers.h"
#include "analysis/drilldown/groups.h"
#include "analysis/drilldown/random_stacks.h"
#include "analysis/drilldown/tree.h"
#include "analysis/export/export.h"
#include "analysis/filter/filter.h"
#include "analysis/html/profile_page.h"
#include "analysis/merge/merger.h"
#include "analysis/profile/read.h"
#include "analysis/profile/validate.h"
#include "analysis/profile/write.h"
#include "analysis/report/run_summary.h"
#include "analysis/report/views.h"
#include "analysis/view/processes.h"
#include "analysis/view/render.h"
#include "analysis/view/sections.h"

namespace sampler {
namespace {

void Render(const Profile& profile, absl::StatusOr<Table> table) {
  if (!table.ok()) return;
  table->notes = ProfileNotes(profile);
  const std::string output =
      RenderText(*table, {.terminal = true, .width = 60}) + RenderCsv(*table) + RenderJson(*table);
  const bool controls_the_terminal = output.find('\x1b') != std::string::npos;
  if (controls_the_terminal) std::abort();
}

void ShowTheRun(const Profile& profile, Clock clock) {
  Render(profile, ReportTable(profile, clock));
  Render(profile, ThreadsTable(profile, clock));
  Render(profile, CoresTable(profile));
  Render(profile, StatTable(profile));
  Render(profile, LocksTable(profile));
  Render(profile, PhasesTable(profile, clock));
  Render(profile, ProcessesTable(profile, clock));
  Render(profile, SectionsTable(profile));
  Render(profile, CallTotalsTable(profile, std::vector<bool>(profile.probes.size())));
  Render(profile, CallLogTable(profile));
}

void DrillDown(const Profile& profile, Clock clock) {
  Render(profile, TreeTable(profile, clock, {}));
  Render(profile, TreeTable(profile, clock, {.invert = true}));
  Render(profile, CallersTable(profile, clock, "*a*"));
  Render(profile, SourceLinesTable(profile, clock, "*", /*context_lines=*/2));
  Render(profile, GroupsTable(profile, clock, Grouping::kLine));
  Render(profile, RandomStacksTable(profile, clock, /*count=*/2, /*seed=*/1));
}

void WriteOut(const Profile& profile, Clock clock) {
  for (const auto write : {ExportCallgrind, ExportCsv, ExportFolded, ExportPprof, ExportSpeedscope,
                           ExportSvg, ExportTrace}) {
    write(profile, clock).IgnoreError();
  }
}

void WritePage(const Profile& profile, Clock clock) {
  ProfilePage(profile, {.clock = clock}).IgnoreError();
}

void MergeAndDiff(const Profile& profile, Clock clock) {
  ProfileMerger merger;
  merger.Add(profile);
  const Profile merged = std::move(merger).Finish();
  if (!Validate(merged).ok()) return;
  const bool has_time = Summarize(merged, clock).clock_ns > 0;
  if (has_time) DiffProfiles(merged, merged, {.clock = clock});
}

void Filter(const Profile& profile, Clock clock) {
  const std::array<Filters, 4> all = {{
      {.exclude = {"*b*"}, .hide = {"main"}, .fold_inlined = true},
      {.focus = {"*a*"}, .cores = {"0"}, .phases = {"1"}},
      {.threads = {"main"}, .sections = {"*"}, .states = {"running,mutex"}},
      {.from_ns = format::kNsPerMs, .to_ns = format::kNsPerSecond},
  }};
  for (const Filters& filters : all) {
    Profile filtered = profile;
    if (!ApplyFilters(filters, filtered).ok()) continue;
    if (!Validate(filtered).ok()) std::abort();
    Render(filtered, ReportTable(filtered, clock));
  }
}

void RoundTrip(const Profile& profile, Clock /*clock*/) {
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

  // One use for each input keeps a run short. Their number is odd, so each meets both clocks.
  constexpr std::array kUses = {RoundTrip, ShowTheRun,   DrillDown, WriteOut,
                                WritePage, MergeAndDiff, Filter};
  kUses[size % kUses.size()](*profile, size % 2 == 0 ? Clock::kCpu : Clock::kWall);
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
