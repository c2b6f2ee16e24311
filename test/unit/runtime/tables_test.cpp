#include <map>
#include <random>

#include "runtime/recording/recording.h"
#include "support/catch.h"

namespace sampler::runtime {
namespace {

constexpr Limits kTight{.rows = 600,
                        .stacks = 400,
                        .locations = 4000,
                        .name_bytes = 1 << 20,
                        .accounts = 40,
                        .waits = 50};
constexpr Limits kAmple = Limits::For(64 * base::kMiB);

// Addresses of no file, innermost first.
std::vector<Address> RandomFrames(std::mt19937& random) {
  std::vector<Address> frames(1 + random() % 12);
  for (Address& frame : frames) frame = 0x100000 + random() % 5;
  return frames;
}

std::size_t DepthOf(const StackTable& stacks, Index stack) {
  std::size_t depth = 0;
  for (; stack != kNone; stack = stacks[stack].parent) ++depth;
  return depth;
}

TEST_CASE("Values are numbered by first appearance, up to a limit") {
  constexpr std::size_t kMost = 700;
  std::mt19937 random(GENERATE(1, 2));
  InternTable<std::uint32_t> table;
  std::map<std::uint32_t, Index> model;
  for (int step = 0; step < 5000; ++step) {
    const auto value = static_cast<std::uint32_t>(random() % 1000);
    if (model.size() < kMost) model.try_emplace(value, SizeOf(model));
    REQUIRE(table.Intern(value, kMost) == (model.contains(value) ? model[value] : kNone));
  }
  CHECK(table.size() == kMost);
}

TEST_CASE("A stack sent as a change to the last is the same as one sent whole") {
  std::mt19937 random(GENERATE(1, 2, 3));
  Recording recording(kAmple, 0);
  StackPath path;
  std::vector<Address> frames;
  std::map<Index, std::vector<Address>> frames_of;
  for (int step = 0; step < 1000; ++step) {
    const std::size_t kept = random() % (frames.size() + 1);
    const std::vector<Address> changed = RandomFrames(random);
    frames.erase(frames.begin(), frames.end() - static_cast<std::ptrdiff_t>(kept));
    frames.insert(frames.begin(), changed.begin(), changed.end());

    const Index stack = recording.stacks.Continue(path, kept, changed, true, step);
    REQUIRE(stack == recording.stacks.Add(frames, true, step));
    REQUIRE(DepthOf(recording.stacks, stack) == frames.size());
    REQUIRE(frames_of.try_emplace(stack, frames).first->second == frames);
  }
}

// Threads and phases that come and go, with the sums that the tables must keep.
class RandomRun {
 public:
  explicit RandomRun(unsigned seed) : random_(seed) {
    recording.on_ledger_moved = [this](const LedgerMoves& moves) {
      for (Index& thread : live_) thread = moves.threads[thread];
    };
    for (Index& thread : live_) thread = NewThread();
  }

  void Step() {
    time_ += 1 + random_() % kLongestRow;
    Index& thread = live_[random_() % live_.size()];
    Sample(thread);
    if (random_() % 50 == 0) {
      recording.ledger.threads[thread].live = false;
      thread = NewThread();
    }
    if (random_() % 200 == 0) {
      recording.ledger.current_phase().end = time_;
      recording.ledger.BeginPhase("");
    }
    recording.StayWithinLimits();
  }

 private:
  static constexpr Nanoseconds kLongestRow = 10 * kNsPerMs;

  Index NewThread() { return recording.ledger.AddThread(++threads, time_); }

  void Sample(Index thread) {
    const Row row{.time = time_,
                  .duration = static_cast<Nanoseconds>(random_() % kLongestRow),
                  .count = 1,
                  .stack = recording.stacks.Add(RandomFrames(random_), true, time_),
                  .core = static_cast<std::int16_t>(random_() % 4),
                  .state = static_cast<ThreadState>(random_() % 3)};
    recording.AddRow(thread, row);
    recording.ledger.accounts[recording.ledger.AccountOf(thread)].totals[Totals::kLifeNs] +=
        row.duration;
    time_by_state[row.state] += row.duration;
  }

  std::mt19937 random_;
  Nanoseconds time_ = Now() - 100 * kNsPerSecond;
  std::array<Index, 4> live_{};

 public:
  Recording recording{kTight, time_};
  std::map<ThreadState, Nanoseconds> time_by_state;
  pid_t threads = 0;
};

TEST_CASE("At the memory cap, the tables stay within it and every sum stays exact") {
  constexpr int kSteps = 10000;
  RandomRun run(GENERATE(1, 2, 3));
  const Recording& recording = run.recording;
  std::size_t most_rows = 0;
  std::size_t most_accounts = 0;
  for (int step = 0; step < kSteps; ++step) {
    run.Step();
    most_rows = std::max(most_rows, recording.samples.rows().size());
    most_accounts = std::max(most_accounts, recording.ledger.accounts.size());
  }
  CHECK(most_rows <= kTight.rows);
  CHECK(most_accounts <= kTight.accounts);
  CHECK(recording.stacks.size() <= kTight.stacks);

  std::int64_t count = 0;
  std::map<ThreadState, Nanoseconds> time_by_state;
  std::vector<Nanoseconds> time_by_account(recording.ledger.accounts.size());
  for (const Row& row : recording.samples.rows()) {
    count += row.count;
    time_by_state[row.state] += row.duration;
    time_by_account.at(row.account) += row.duration;
  }
  CHECK(count == kSteps);
  CHECK(time_by_state == run.time_by_state);
  for (std::size_t account = 0; account < time_by_account.size(); ++account) {
    CHECK(recording.ledger.accounts[account].totals[Totals::kLifeNs] == time_by_account[account]);
  }
  std::int64_t threads = 0;
  for (const Thread& thread : recording.ledger.threads) threads += thread.count;
  CHECK(threads == run.threads);
}

}  // namespace
}  // namespace sampler::runtime
