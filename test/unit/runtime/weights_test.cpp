#include "runtime/output/weights.h"

#include "support/catch.h"

namespace sampler::runtime {
namespace {

constexpr Nanoseconds kPeriod = 4 * kNsPerMs;

// Threads with handwritten totals and samples, and what the weights make of them.
class Books {
 public:
  Totals& AddThread(Nanoseconds cpu_ns, int samples) {
    const Index thread = recording_.ledger.AddThread(++tid_, 0);
    for (int i = 0; i < samples; ++i) recording_.AddRow(thread, {.duration = kPeriod, .count = 1});
    Totals& totals = recording_.ledger.accounts[recording_.ledger.AccountOf(thread)].totals;
    totals[Totals::kLifeNs] = totals[Totals::kCpuNs] = cpu_ns;
    thread_ = thread;
    return totals;
  }

  void AddWait(Nanoseconds duration) {
    recording_.AddRow(thread_, {.duration = duration, .count = 1, .state = ThreadState::kBlocked});
  }

  struct Sums {
    Nanoseconds sampled = 0;
    Nanoseconds unsampled = 0;
    bool operator==(const Sums&) const = default;
  };

  Sums Weigh(ThreadState state = ThreadState::kRunning) {
    Weights weights(recording_, 0, 0, kPeriod);
    Sums sums;
    for (const Row& row : recording_.samples.rows()) {
      if (row.state == state) sums.sampled += weights.Scale(row);
    }
    for (Index account = 0; account < SizeOf(recording_.ledger.accounts); ++account) {
      sums.unsampled += weights.Unsampled(account, state);
    }
    return sums;
  }

 private:
  Recording recording_{Limits::For(std::size_t{1} << 26U), 0};
  pid_t tid_ = 0;
  Index thread_ = 0;
};

using Sums = Books::Sums;

TEST_CASE("Samples that come to more than the kernel counted are scaled down to the nanosecond") {
  Books books;
  books.AddThread(333'333'333, 100);
  CHECK(books.Weigh() == Sums{333'333'333, 0});
}

TEST_CASE("A shortfall is scaled away only if the thread's switches can explain it") {
  Books books;
  Totals& totals = books.AddThread(110 * kPeriod, 100);
  CHECK(books.Weigh() == Sums{100 * kPeriod, 10 * kPeriod});
  totals[Totals::kVoluntarySwitches] = 100;
  CHECK(books.Weigh() == Sums{110 * kPeriod, 0});
  totals[Totals::kLifeNs] = totals[Totals::kCpuNs] = 200 * kPeriod;
  CHECK(books.Weigh() == Sums{100 * kPeriod, 100 * kPeriod});
}

TEST_CASE("Time that had no chance of a sample is never given to the samples") {
  Books books;
  books.AddThread(100 * kPeriod, 100)[Totals::kUnseenNs] = 30 * kPeriod;
  CHECK(books.Weigh() == Sums{70 * kPeriod, 30 * kPeriod});
}

TEST_CASE("Many short threads share their samples, and a few don't") {
  const int threads = GENERATE(4, 40);
  Books books;
  for (int i = 0; i < threads; ++i) books.AddThread(kPeriod / 4, i % 4 == 0 ? 1 : 0);
  CHECK(books.Weigh() ==
        (threads == 4 ? Sums{kPeriod / 4, 3 * kPeriod / 4} : Sums{10 * kPeriod, 0}));
}

TEST_CASE("Waits are stretched over their edges, but not over a gap") {
  Books books;
  Totals& totals = books.AddThread(0, 0);
  books.AddWait(980 * kNsPerMs);
  totals[Totals::kLifeNs] = kNsPerSecond;
  CHECK(books.Weigh(ThreadState::kBlocked) == Sums{kNsPerSecond, 0});
  totals[Totals::kLifeNs] = 2 * kNsPerSecond;
  CHECK(books.Weigh(ThreadState::kBlocked) == Sums{980 * kNsPerMs, 1020 * kNsPerMs});
}

}  // namespace
}  // namespace sampler::runtime
