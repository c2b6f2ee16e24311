#include "analysis/profile/durations.h"

#include "support/catch.h"

namespace sampler::test {
namespace {

TEST_CASE("Percentiles come from the right bucket and stay within what was seen") {
  const Durations durations{
      .min_ns = 100, .max_ns = 5000, .histogram = {{4096, 8192, 2}, {100, 200, 98}}};
  CHECK(Percentile(durations, 0) == 100);
  CHECK(Percentile(durations, kMedian) == 150);
  CHECK(Percentile(durations, kP99) == 4322);
  CHECK(Percentile(durations, 1) == 5000);
  CHECK(Percentile({}, kMedian) == 0);
}

TEST_CASE("Durations add up, and an empty one doesn't drag the minimum to 0") {
  Durations sum;
  AddDurations(sum, {30, 10, 20, {{8, 16, 1}, {16, 32, 1}}});
  AddDurations(sum, {});
  AddDurations(sum, {25, 25, 25, {{16, 32, 1}}});
  CHECK(sum.total_ns == 55);
  CHECK(sum.min_ns == 10);
  CHECK(sum.max_ns == 25);
  REQUIRE(sum.histogram.size() == 2);
  CHECK(sum.histogram[1].count == 2);
}

}  // namespace
}  // namespace sampler::test
