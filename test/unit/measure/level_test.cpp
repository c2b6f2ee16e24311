// Nothing outside this file knows the measure below, which is in bytes and is a level.
#include <absl/strings/escaping.h>
#include <zlib.h>

#include <map>

#include "analysis/diff/diff_table.h"
#include "analysis/diff/trend.h"
#include "analysis/export/export.h"
#include "analysis/filter/filter.h"
#include "analysis/html/diff_page.h"
#include "analysis/html/profile_page.h"
#include "analysis/render/render.h"
#include "analysis/views/code/views.h"
#include "analysis/views/run/views.h"
#include "support/catch.h"
#include "support/synthetic.h"
#include "support/value_of.h"

namespace sampler::test {
namespace {

// What each thread's stack holds at the selection's end, at 1 KiB a frame.
void WeighStacks(const Profile& profile, const TakeWeight& take) {
  std::map<Index, Sample> last;
  for (const Sample& sample : profile.samples) {
    if (sample.time_ns >= last[sample.thread].time_ns) last[sample.thread] = sample;
  }
  for (const auto& [thread, sample] : last)
    take(sample, 1024 * std::ssize(FramesOf(profile, sample.stack)));
}

constexpr Measure kHeld{.name = "held",
                        .title = "stack memory",
                        .family = "stack",
                        .unit = &kBytes,
                        .weigh = WeighStacks,
                        .is_level = true};

// It ends with 2 KiB in `last`, and 3 KiB in `deep` on the thread with the least time.
Profile Example(const std::string& end_of_worker = "work;mid;deep#a.c:9") {
  return MakeProfile(
      {"main;a;b;c;early 100ms", "main;last#a.c:3 50ms", end_of_worker + " 4ms thread=worker"});
}

std::string Gunzip(std::string bytes) {
  constexpr int kGzipWrapper = 16;
  std::string text(1 << 16, '\0');
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(bytes.data()),
                  .avail_in = static_cast<uInt>(bytes.size()),
                  .next_out = reinterpret_cast<Bytef*>(text.data()),
                  .avail_out = static_cast<uInt>(text.size())};
  inflateInit2(&stream, MAX_WBITS + kGzipWrapper);
  CHECK(inflate(&stream, Z_FINISH) == Z_STREAM_END);
  inflateEnd(&stream);
  return text.substr(0, stream.total_out);
}

std::string Embedded(const std::string& page, const std::string& id) {
  const std::string opening = "id=\"" + id + "\">";
  const std::size_t start = page.find(opening) + opening.size();
  std::string bytes;
  REQUIRE(absl::Base64Unescape(page.substr(start, page.find('<', start) - start), &bytes));
  return Gunzip(bytes);
}

void CheckSheet(const Sheet& sheet, const std::string& in_json, const std::string& in_text) {
  CHECK_THAT(RenderJson(sheet), HasText(in_json));
  CHECK_THAT(RenderText(sheet, {}), HasText(in_text));
}

TEST_CASE("Every view shows a measure that it doesn't know") {
  const Profile profile = Example();
  const std::string deep = R"("self_bytes": 3072, "total_bytes": 3072, "self_pct": 60.0)";
  CheckSheet(ReportSheet(profile, kHeld), R"("name": "deep", )" + deep, "5.0 KiB of stack memory");
  CheckSheet(TreeSheet(profile, kHeld, {}), deep, "3.0 KiB");
  CheckSheet(TreeSheet(profile, kHeld, {.invert = true}), deep, "2.0 KiB");
  CheckSheet(ValueOf(SourceLinesSheet(profile, kHeld, "deep", 0)), deep, "60.0% 3.0 KiB");
  CheckSheet(ValueOf(CallersSheet(profile, kHeld, "mid")), R"("bytes": 3072)", "3.0 KiB");
  CheckSheet(GroupsSheet(profile, kHeld, Grouping::kFile), R"("self_bytes": 5120)", "5.0 KiB");
  CheckSheet(ThreadsSheet(profile, kHeld), R"("total_bytes": 3072},)", "2.0 KiB");
  CheckSheet(ProcessTreeSheet(profile, kHeld), R"("self_bytes": 5120)", "5.0 KiB");
  CheckSheet(ProcessGroupsSheet(profile, kHeld), R"("self_bytes": 5120)", "5.0 KiB");
  CheckSheet(ProcessesSheet(profile, kHeld), R"("max_bytes": 5120)", "5.0 KiB");
  CheckSheet(PhasesSheet(profile, kHeld), R"("top_pct": 60.0, "top_function": "deep")", "level");

  const Sheet stacks = RandomStacksSheet(profile, kHeld, /*count=*/50, /*seed=*/1);
  CheckSheet(stacks, R"("total_bytes": 5120)", "deep");
  CHECK_THAT(RenderJson(stacks), !HasText("early"));
}

TEST_CASE("A level is taken anew in a selection, and can be higher there") {
  Profile profile = Example();
  const FilterOutcome outcome =
      ValueOf(ApplyFilters({.to_ns = 80 * base::kNsPerMs, .measure = &kHeld}, profile));
  CHECK(outcome.before == 5120);
  CHECK(outcome.steps.at(0).left == 8192);
  CHECK(ValueOf(ExportFolded(profile, kHeld)).bytes ==
        "main;a;b;c;early 5120\nwork;mid;deep 3072\n");
}

TEST_CASE("Every export holds a measure that it doesn't know, or says that it can't") {
  const Profile profile = Example();
  const auto bytes = [&](auto write) { return ValueOf(write(profile, kHeld)).bytes; };
  CHECK(bytes(ExportFolded) == "main;last 2048\nwork;mid;deep 3072\n");
  CHECK_THAT(bytes(ExportCallgrind), HasText("events: HeldBytes\nsummary: 5120\n"));
  CHECK_THAT(bytes(ExportCsv), HasText("time_s,bytes,") && HasText("0.100000000,2048,"));
  CHECK_THAT(bytes(ExportSpeedscope), HasText(R"("unit":"bytes","startValue":0,"endValue":3072)"));
  CHECK_THAT(bytes(ExportSvg), HasText("deep: 3.0 KiB, 60.0%"));
  const std::string one_sample_of_3072 = "\x12\x03\x01\x80\x18";  // Field 2, as packed varints.
  CHECK_THAT(Gunzip(bytes(ExportPprof)), HasText("held") && HasText("bytes") &&
                                             HasText(one_sample_of_3072) &&
                                             !HasText("nanoseconds"));
  CHECK_THAT(ValueOf(ExportTrace(profile, kHeld)).notes.at(0), HasText("not stack memory"));
  CHECK_THAT(ValueOf(ExportGmon(profile, kHeld)).notes.at(1), HasText("has no stack memory"));
  CHECK_THAT(Embedded(ValueOf(ProfilePage(profile, {.measure = &kHeld})), "details"),
             HasText(R"("unit":"bytes","is_level":true)") && HasText(",100000000,2048]"));
}

TEST_CASE("A diff and a trend compare a measure that they don't know") {
  const Profile before = Example();
  const Profile after = Example("work;mid;mid;mid;mid;deep");
  const Diff diff = DiffProfiles(before, after, {.measure = &kHeld});
  CheckSheet(DiffSheet(diff, {}), R"("old_bytes": 3072.0, "new_bytes": 6144.0)",
             "Whole run: 5.0 KiB to 8.0 KiB");
  CHECK_THAT(DiffMarkdown(diff, {}, {}, {.top = diff.rows.size()}),
             HasText("| 3.0 KiB | 6.0 KiB |"));
  CHECK_THAT(Embedded(ValueOf(DiffPage(diff, before, after, {}, {})), "diff"),
             HasText(R"("unit":"bytes")") && HasText(R"("new_cost":6144.0)"));
  CheckSheet(TrendSheet({{"v1", before}, {"v2", after}}, {.measure = &kHeld}, 2),
             R"("bytes": 8192.0)", "8.0 KiB");
}

}  // namespace
}  // namespace sampler::test
