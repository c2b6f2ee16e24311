#include "analysis/measure/thread_time.h"
#include "analysis/render/render.h"
#include "analysis/render/text.h"
#include "analysis/views/code/views.h"
#include "filtered.h"
#include "support/synthetic.h"

namespace sampler::test {
namespace {

using Lines = std::vector<std::string>;

// The cells under `keys`, a line for each row.
Lines Cells(const Sheet& sheet, const Lines& keys) {
  Lines lines(sheet.rows.size());
  for (const std::string& key : keys) {
    const auto column = std::ranges::find(sheet.columns, key, &Column::key);
    REQUIRE(column != sheet.columns.end());
    for (std::size_t row = 0; row < lines.size(); ++row) {
      const Value& value = sheet.rows[row][column - sheet.columns.begin()];
      absl::StrAppend(&lines[row], lines[row].empty() ? "" : " ", FormatValue(value, column->kind));
    }
  }
  return lines;
}

// `walk` recurses, directly and through `visit`, and `square` is inlined.
Profile Solver() {
  Profile profile = MakeProfile({
      "main#a.c:1;walk#a.c:5;walk#a.c:6;square#b.h:9 50ms",
      "main#a.c:1;walk#a.c:7;visit#a.c:20;walk#a.c:4 20ms",
      "main#a.c:2;walk#a.c:4 10ms",
      "main#a.c:3;square#b.h:10 20ms",
  });
  profile.files[0].lines = {{4, "  sum += 1;\x1b[2J"}, {5, "\twalk(left);"}, {8, "}"}};
  return WithInlined(profile, {"square"});
}

TEST_CASE("the tree has total and self time, and one node for direct recursion") {
  const Profile profile = Solver();
  const Lines keys = {"depth", "name", "total_pct", "self_pct"};
  CHECK(Cells(TreeSheet(profile, kCpuTime, {}), keys) ==
        Lines{"0 main 100.0% 0.0%", "1 walk 80.0% 10.0%", "2 square 50.0% 50.0%",
              "2 visit 20.0% 0.0%", "3 walk 20.0% 20.0%", "1 square 20.0% 20.0%"});
  CHECK(Cells(TreeSheet(profile, kCpuTime, {.invert = true, .levels = 2}), keys) ==
        Lines{"0 square 70.0% 70.0%", "1 walk 50.0% 0.0%", "1 main 20.0% 0.0%",
              "0 walk 30.0% 30.0%", "1 visit 20.0% 0.0%", "1 main 10.0% 0.0%"});
}

TEST_CASE("pruned branches show as one if together they are not small") {
  const Profile profile = MakeProfile({"main;a 84ms", "main;a;x 4ms", "main;b 6ms", "main;c 6ms"});
  CHECK(Cells(TreeSheet(profile, kCpuTime, {.min_percent = 10}), {"name", "total_pct"}) ==
        Lines{"main 100.0%", "a 88.0%", "[2 smaller] 12.0%"});
}

TEST_CASE("time is grouped by file or module, each counted once in a stack") {
  const Profile profile =
      MakeProfile({"main#a.c:1;sort@libc;less#a.c:9 30ms", "main#a.c:1;sort@libc 10ms"});
  const Lines keys = {"name", "self_pct", "total_pct"};
  CHECK(Cells(GroupsSheet(profile, kCpuTime, Grouping::kFile), keys) ==
        Lines{"a.c 75.0% 100.0%", "libc (file unknown) 25.0% 100.0%"});
  const Profile modules = GroupsAsFunctions(profile, Grouping::kModule);
  CHECK(Cells(TreeSheet(modules, kCpuTime, {}), keys) ==
        Lines{"app 0.0% 100.0%", "libc 25.0% 100.0%", "app 75.0% 75.0%"});
}

TEST_CASE("callers, and own lines with callees, each add up to the total despite recursion") {
  const Profile profile = Solver();
  const Sheet sheet = ValueOf(CallersSheet(profile, kCpuTime, "walk"));
  CHECK(Cells(sheet, {"relation", "name", "site", "share_pct"}) ==
        Lines{"caller main a.c:1 87.5%", "caller main a.c:2 12.5%", "callee square a.c:6 62.5%"});
  CHECK_THAT(RenderText(sheet, {}), HasText("37.5%  30.0ms  [own lines]"));
  CHECK_THAT(RenderText(sheet, {}), HasText("walk: total 80.0ms (80.0%), self 80.0ms (80.0%)"));
  CHECK_THAT(ErrorOf(CallersSheet(profile, kCpuTime, "wlak")), HasText("did you mean walk?"));
}

TEST_CASE("annotate covers a function with the code inlined into it, or a file") {
  const Profile profile = Solver();
  const Lines keys = {"line", "self_pct", "total_pct", "callee"};
  const Sheet walk = ValueOf(SourceLinesSheet(profile, kCpuTime, "walk", 1));
  CHECK(Cells(walk, keys) == Lines{"9 50.0% 50.0% ", "5 0.0% 50.0% walk", "6 0.0% 50.0% square",
                                   "4 30.0% 30.0% ", "7 0.0% 20.0% visit"});
  CHECK(Cells(ValueOf(SourceLinesSheet(profile, kCpuTime, "./b.h", 1)), keys) ==
        Lines{"9 50.0% 50.0% ", "10 20.0% 20.0% "});
  CHECK_THAT(RenderText(walk, {}), HasText("sum += 1;\\x1b[2J"));
  CHECK_THAT(RenderText(walk, {}), HasText("8  }"));

  const Profile bare = MakeProfile({"main 1ms"});
  CHECK_THAT(ErrorOf(SourceLinesSheet(bare, kCpuTime, "main", 1)), HasText("build it with -g"));
}

TEST_CASE("stacks are drawn by time, not by row, and a seed repeats the draw") {
  const Profile profile =
      MakeProfile({"long 900ms", "short 50ms", "short 50ms", "nap 5s wait=sleep"});
  const auto draw = [&](const Measure& measure, int seed) {
    return Cells(RandomStacksSheet(profile, measure, 1000, seed), {"name"});
  };
  CHECK(std::ranges::count(draw(kCpuTime, 1), "long") == Approx(900).margin(40));
  CHECK(std::ranges::count(draw(kWallTime, 1), "nap") == Approx(833).margin(50));
  CHECK(draw(kCpuTime, 1) == draw(kCpuTime, 1));
  CHECK(draw(kCpuTime, 1) != draw(kCpuTime, 2));
}

TEST_CASE("a line in several stacks comes with its share of the whole profile") {
  const Profile profile = Solver();
  const std::string text = RenderText(RandomStacksSheet(profile, kCpuTime, 50, 1), {});
  CHECK_THAT(text, HasText("50.0%  walk  a.c:5  walk(left);"));
}

}  // namespace
}  // namespace sampler::test
