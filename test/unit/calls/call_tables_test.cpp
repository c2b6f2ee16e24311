#include <algorithm>

#include "analysis/views/calls/views.h"
#include "support/catch.h"
#include "support/synthetic.h"

namespace sampler::test {
namespace {

const Value& Cell(const Sheet& sheet, std::size_t row, const std::string& key) {
  const auto column = std::ranges::find(sheet.columns, key, &Column::key);
  return sheet.rows.at(row).at(column - sheet.columns.begin());
}

Sheet TotalsOf(const Profile& profile) {
  return CallTotalsSheet(profile, std::vector<bool>(profile.probes.size()));
}

TEST_CASE("Threads add up, and calls without a duration are told apart") {
  Profile profile = MakeProfile({"main 1s", "main 1s thread=worker"});
  profile.probes = {{.name = "parse", .module = "app"},
                    {.name = "solve", .module = "app", .timed = true}};
  profile.call_totals = {{0, 0, 0, 5},
                         {0, 1, 0, 7},
                         {1, 0, 0, 3, {2000, 1000, 1000, {{1000, 1000, 2}}}},
                         {1, 1, 0, 1, {9000, 9000, 9000, {{9000, 9000, 1}}}}};
  const Sheet sheet = TotalsOf(profile);
  CHECK(Cell(sheet, 0, "name") == Value("solve"));
  CHECK(Cell(sheet, 0, "calls") == Value(4L));
  CHECK(Cell(sheet, 0, "total_s") == Value(Seconds(11000)));
  CHECK(Cell(sheet, 0, "median_s") == Value(Seconds(1000)));
  CHECK(Cell(sheet, 0, "untimed") == Value(1L));
  CHECK(Cell(sheet, 1, "calls") == Value(12L));
  CHECK(Cell(sheet, 1, "total_s") == Value());
}

TEST_CASE("A function that was not probed has no count, and one that never ran has 0") {
  Profile profile = MakeProfile({"main 1s"});
  profile.probes = {{.name = "tiny", .module = "app", .problem = "it is too short"},
                    {.name = "idle", .module = "app"}};
  const Sheet sheet = TotalsOf(profile);
  CHECK(Cell(sheet, 0, "calls") == Value(0L));
  CHECK(Cell(sheet, 1, "calls") == Value());
  CHECK(sheet.notes == std::vector<std::string>{"tiny: not probed: it is too short."});
}

TEST_CASE("Functions with the same remark share a note") {
  Profile profile = MakeProfile({"main 1s"});
  for (const char* name : {"a", "b", "c", "d", "e", "f", "g"}) {
    profile.probes.push_back({.name = name, .module = "app"});
  }
  const Sheet sheet = CallTotalsSheet(profile, std::vector<bool>(profile.probes.size(), true));
  REQUIRE(sheet.notes.size() == 1);
  CHECK_THAT(sheet.notes[0], HasText("a, b, c, d, e and 2 more: also inlined"));
}

TEST_CASE("The log is in time order") {
  Profile profile = MakeProfile({"main;solve 1s"});
  const Index stack = profile.samples[0].stack;
  profile.probes = {{.name = "solve", .module = "app", .timed = true}};
  profile.calls = {{.stack = stack, .time_ns = 900, .duration_ns = 50, .kept_as = "slowest"},
                   {.stack = stack, .core = 1, .time_ns = 100, .kept_as = "first"}};
  const Sheet sheet = CallLogSheet(profile);
  CHECK(Cell(sheet, 0, "kept_as") == Value("first"));
  CHECK(Cell(sheet, 0, "duration_s") == Value());
  CHECK(Cell(sheet, 1, "duration_s") == Value(Seconds(50)));
  CHECK(Cell(sheet, 1, "stack") == Value("main;solve"));
}

}  // namespace
}  // namespace sampler::test
