// A simulated week of ever new call paths, code addresses and locks.
#include <random>

#include "runtime/recording/recording.h"
#include "support/catch.h"

namespace sampler::runtime {
namespace {

constexpr Address kMain = 0x100000;
constexpr Nanoseconds kStep = 20 * kNsPerSecond;
constexpr int kStepsInWeek = 7 * 24 * 180;

std::vector<Address> FramesOf(const Recording& recording, Index stack) {
  std::vector<Address> frames;
  for (; stack != kNone; stack = recording.stacks[stack].parent) {
    frames.push_back(recording.code.location(recording.stacks[stack].location).offset);
  }
  return frames;
}

TEST_CASE("After a week the newest samples are as they were recorded, and main has all time") {
  constexpr std::size_t kWindow = 100;
  constexpr Limits kLimits{.rows = 3000,
                           .stacks = 8000,
                           .locations = 2000,
                           .name_bytes = 1 << 20,
                           .accounts = 40,
                           .waits = 4000};
  // Each of these fills another table first.
  const auto [depth, steps_per_address] =
      GENERATE(std::pair(12, 1000), std::pair(2, 1), std::pair(1, 1000));
  CAPTURE(depth, steps_per_address);
  std::mt19937 random(1);
  Recording recording(kLimits, 0);
  const Index thread = recording.ledger.AddThread(1, 0);
  StackPath path;
  recording.visit_outside = [&](const ReferenceVisitor&) { path.stacks.clear(); };

  std::vector<std::vector<Address>> recorded;
  for (int step = 0; step < kStepsInWeek; ++step) {
    std::vector<Address> frames(depth);
    for (Address& frame : frames) frame = kMain + 1 + step / steps_per_address + random() % 3;
    const std::size_t kept = step == 0 ? 0 : 1;
    recorded.push_back(frames);
    recorded.back().push_back(kMain);
    const Wait wait{recording.waits.ReasonNamed("mutex"), recording.waits.LockAt(1 + step)};
    recording.AddRow(thread, {.time = step * kStep,
                              .duration = kStep,
                              .count = 1,
                              .stack = recording.stacks.Continue(
                                  path, kept, kept == 0 ? recorded.back() : frames, true, step),
                              .wait = recording.waits.Add(wait)});
    if (step % 500 == 0) recording.code.NameNewLocations();
    recording.StayWithinLimits();
  }

  const std::deque<Row>& rows = recording.samples.rows();
  CHECK(rows.size() <= kLimits.rows);
  const Nanoseconds window_start = (kStepsInWeek - Nanoseconds{kWindow}) * kStep;
  Nanoseconds under_main = 0;
  std::size_t in_window = 0;
  for (const Row& row : rows) {
    if (FramesOf(recording, row.stack).back() == kMain) under_main += row.duration;
    if (row.time + recording.samples.ResolutionOf(row) <= window_start) continue;
    ++in_window;
    REQUIRE(recording.samples.ResolutionOf(row) == 1);
    REQUIRE(FramesOf(recording, row.stack) == recorded.at(row.time / kStep));
    const Index lock = recording.waits[row.wait].lock;
    REQUIRE(recording.waits.lock_names().at(lock) == Hex(1 + row.time / kStep));
    REQUIRE(!row.has_cut_path);
  }
  CHECK(in_window == kWindow);
  CHECK(under_main == kStepsInWeek * kStep);
}

}  // namespace
}  // namespace sampler::runtime
