#include "analysis/views/calls/views.h"
#include "support/catch.h"
#include "support/synthetic.h"

namespace sampler {
namespace {

constexpr Nanoseconds kSectionMs = base::kNsPerMs;

Durations EqualPasses(std::int64_t count, Nanoseconds each_ns) {
  return {count * each_ns, each_ns, each_ns, {{each_ns, each_ns + 1, count}}};
}

TEST_CASE("sections add up over threads, and get the CPU time of their samples") {
  Profile profile = test::MakeProfile({
      "main;a 10ms section=inner,outer",
      "main;b 20ms section=outer thread=worker",
      "main;c 40ms section=outer wait=sleep",
      "main;d 80ms",
  });
  profile.section_totals = {
      {.section = 0, .count = 1, .durations = EqualPasses(1, 10 * kSectionMs)},
      {.section = 1, .count = 1, .durations = EqualPasses(1, 50 * kSectionMs)},
      {.section = 1, .thread = 1, .count = 4, .durations = EqualPasses(4, 5 * kSectionMs)},
  };
  const Sheet sheet = SectionsSheet(profile);
  REQUIRE(sheet.rows.size() == 2);
  const Row& outer = sheet.rows[0];
  CHECK(std::get<std::string>(outer[0]) == "outer");
  CHECK(std::get<std::int64_t>(outer[1]) == 5);
  const std::vector<double> wall_cpu_min_median = {0.070, 0.030, 0.005, 0.005};
  for (std::size_t i = 0; i < wall_cpu_min_median.size(); ++i) {
    CHECK(std::get<double>(outer[2 + i]) == Approx(wall_cpu_min_median[i]));
  }
  CHECK(std::get<double>(sheet.rows[1][3]) == Approx(0.010));
  CHECK(sheet.notes.empty());
}

TEST_CASE("a section with no whole pass is reported, and has no percentiles") {
  Profile profile = test::MakeProfile({"main 10ms"});
  profile.sections = {{"odd"}};
  profile.section_totals = {{.left_open = 2, .unmatched_stops = 1}};
  const Sheet sheet = SectionsSheet(profile);
  CHECK(std::holds_alternative<std::monostate>(sheet.rows.at(0).at(5)));
  REQUIRE(sheet.notes.size() == 2);
  CHECK_THAT(sheet.notes[0], test::HasText("[odd] was left open 2 times"));
  CHECK_THAT(sheet.notes[1], test::HasText("[odd] was stopped without a start 1 time"));
}

}  // namespace
}  // namespace sampler
