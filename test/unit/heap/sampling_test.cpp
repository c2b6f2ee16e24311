#include <cmath>
#include <random>
#include <set>

#include "runtime/allocations/countdown.h"
#include "runtime/allocations/sampled_addresses.h"
#include "runtime/recording/heap_table.h"
#include "support/catch.h"

namespace sampler::runtime {
namespace {

TEST_CASE("Gaps and chances are those of the exponential distribution") {
  constexpr std::uint64_t kMean = 1U << 30U;
  std::mt19937_64 random(1);
  for (int draw = 0; draw < 1000; ++draw) {
    const std::uint64_t bits = random() >> (draw % 40);
    const double expected = -std::log(std::ldexp(static_cast<double>(bits), -64)) * kMean;
    CHECK(static_cast<double>(ExponentialGap(kMean, bits)) == Approx(expected).margin(4));
    const auto size = static_cast<std::int64_t>(bits >> 28U);
    CHECK(ChanceOfSample(size, kMean) == Approx(-std::expm1(-(size + 1.0) / kMean)));
  }
}

TEST_CASE("A thread's first block has the same chance as any other") {
  constexpr int kThreads = 20000;
  g_mean_gap = 1000;
  int sampled = 0;
  for (int thread = 0; thread < kThreads; ++thread) {
    Countdown countdown;
    if (countdown.RunsOutBy(99) && countdown.Renew(99) != 0) ++sampled;
  }
  g_mean_gap = 0;
  CHECK(sampled == Approx(kThreads * -std::expm1(-0.1)).epsilon(0.1));
}

TEST_CASE("The set of addresses holds just what was added, through growth and removals") {
  SampledAddresses addresses;
  REQUIRE(addresses.Reserve());
  std::set<Address> truth;
  std::mt19937 random(1);
  // So far apart that they share few marks, which overflow.
  const auto address_of = [](Address number) { return (number % 8) * 16 + (number + 1) * 1048576; };
  int wrong = 0;
  for (int step = 0; step < 100000; ++step) {
    const Address address = address_of(random() % 10000);
    if (addresses.MayHold(address) != truth.contains(address)) ++wrong;
    if (random() % 2 == 0) {
      addresses.Add(address);
      truth.insert(address);
    } else if (addresses.Remove(address) != (truth.erase(address) == 1)) {
      ++wrong;
    }
  }
  CHECK(wrong == 0);
  CHECK(!addresses.MayHold(0));
}

TEST_CASE("Folding keeps totals and the levels at its moments, and raises no level") {
  std::mt19937 random(1);
  std::deque<HeapRow> rows;
  for (int block = 0; block < 2000; ++block) {
    const auto born = static_cast<Nanoseconds>(random() % 1000);
    rows.push_back({.born = born,
                    .freed = born + 1 + static_cast<Nanoseconds>(random() % 300),
                    .bytes = static_cast<double>(random() % 100),
                    .count = 1,
                    .origin = {.stack = block % 3}});
  }
  const std::deque<HeapRow> before = rows;
  const std::vector<Nanoseconds> moments = {0, 250, 251, 700, 1000};
  FoldHeapRows(rows, rows.size(), moments);
  CHECK(rows.size() < 100);

  const auto sum = [](const std::deque<HeapRow>& all, std::optional<Nanoseconds> time) {
    double bytes = 0;
    for (const HeapRow& row : all) {
      if (!time || (row.born <= time && time < row.freed)) bytes += row.bytes;
    }
    return bytes;
  };
  CHECK(sum(rows, {}) == sum(before, {}));
  for (const Nanoseconds moment : moments) CHECK(sum(rows, moment) == sum(before, moment));
  for (Nanoseconds time = 0; time < 1300; time += 7) CHECK(sum(rows, time) <= sum(before, time));
}

}  // namespace
}  // namespace sampler::runtime
