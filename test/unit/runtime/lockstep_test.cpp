#include "runtime/collector/lockstep.h"

#include <cmath>
#include <random>

#include "support/catch.h"

namespace sampler::runtime {
namespace {

constexpr std::int64_t kEnd = 1250;
constexpr std::int64_t kWindow = 250;

// A loop that is busy for a share of each period, seen by a tick of 4 ms.
Lockstep JudgeLoop(double period_ms, double busy, double phase) {
  TickHistory history;
  for (std::int64_t tick = kEnd - kWindow; tick < kEnd; ++tick) {
    const double periods = static_cast<double>(tick) * 4 / period_ms + phase;
    if (periods - std::floor(periods) < busy) history.Add(tick, static_cast<std::int64_t>(periods));
  }
  return FindLockstep(history, {kEnd, kWindow, busy * kWindow}, false);
}

TEST_CASE("Loops at the usual rates are in step with the tick, at any phase and load") {
  const double period_ms = GENERATE(1.0, 2.0, 4.0, 8.0, 10.0, 50.0 / 3, 20.0, 100.0);
  const double busy = GENERATE(0.1, 0.6, 0.95);
  const double phase = GENERATE(0.013, 0.377, 0.71);
  CAPTURE(period_ms, busy, phase);
  CHECK(JudgeLoop(period_ms, busy, phase) != Lockstep::kNone);
}

TEST_CASE("Loops that drift past the tick are not") {
  const double period_ms = GENERATE(1.09, 4.06, 4.37, 10.15, 20.3);
  const double busy = GENERATE(0.1, 0.6);
  CAPTURE(period_ms, busy);
  CHECK(JudgeLoop(period_ms, busy, 0.013) == Lockstep::kNone);
}

TEST_CASE("A loop on a crowded core is known by its count of samples") {
  const TickTally loop{
      .periods = 1000, .running = 330, .ready = 300, .sampled = 240, .sleeps = 600};
  CHECK(IsLedByTick(loop));
  for (const auto& [figure, value] : {std::pair(&TickTally::sampled, 300.0),
                                      {&TickTally::ready, 10},
                                      {&TickTally::sleeps, 0},
                                      {&TickTally::sleeps, 50000}}) {
    TickTally other = loop;
    other.*figure = value;
    CHECK(!IsLedByTick(other));
  }
}

TEST_CASE("A server is not in step, however busy") {
  std::mt19937 random(1);
  const double busy = GENERATE(0.02, 0.3, 0.7, 0.98);
  const double sleeps_per_tick = GENERATE(0.1, 1.0, 5.0, 100.0);
  for (int window = 0; window < 100; ++window) {
    TickHistory history;
    std::int64_t sleeps = 0;
    for (std::int64_t tick = kEnd - kWindow; tick < kEnd; ++tick) {
      sleeps += std::poisson_distribution(sleeps_per_tick)(random);
      if (std::bernoulli_distribution(busy)(random)) history.Add(tick, sleeps);
    }
    for (const std::int64_t ticks : {std::int64_t{48}, kWindow}) {
      REQUIRE(FindLockstep(history, {kEnd, ticks, busy * static_cast<double>(ticks)}, false) ==
              Lockstep::kNone);
    }
  }
}

}  // namespace
}  // namespace sampler::runtime
