#include "runtime/collector/look_schedule.h"

#include <set>

#include "support/catch.h"

namespace sampler::runtime {
namespace {

// Threads 1 to `count`, which last ran at time 0.
struct Crowd {
  explicit Crowd(pid_t count) {
    for (pid_t tid = 1; tid <= count; ++tid) {
      threads[tid].tid = tid;
      schedule.Activate(threads[tid]);
    }
  }

  std::multiset<pid_t> Round(Nanoseconds now) {
    std::multiset<pid_t> tids;
    for (const LiveThread* thread : schedule.NextRound(now)) tids.insert(thread->tid);
    return tids;
  }

  LiveThreads threads;
  LookSchedule schedule{threads};
};

TEST_CASE("Idle threads take turns, while one that runs is in every round") {
  Crowd crowd(101);
  CHECK(crowd.Round(kNsPerMs).size() == 101);
  crowd.threads[7].ran_at = kNsPerSecond;
  crowd.Round(kNsPerSecond);

  std::multiset<pid_t> seen;
  for (int round = 0; round < 10; ++round) seen.merge(crowd.Round(kNsPerSecond));
  for (pid_t tid = 1; tid <= 101; ++tid) CHECK(seen.count(tid) == (tid == 7 ? 10 : 1));
}

TEST_CASE("Rounds are fewer and larger only while many threads are all idle") {
  Crowd crowd(1000);
  crowd.Round(kNsPerSecond);
  CHECK(crowd.schedule.PlanStride() == 5);
  CHECK(crowd.Round(kNsPerSecond).size() == 50);
  crowd.schedule.Activate(crowd.threads[900]);
  CHECK(crowd.schedule.PlanStride() == 1);
  CHECK(crowd.Round(kNsPerSecond).count(900) == 1);
}

TEST_CASE("A thread that has gone is in no round, and one that woke is there once") {
  Crowd crowd(3);
  crowd.Round(kNsPerSecond);
  crowd.threads.erase(1);
  crowd.schedule.Activate(crowd.threads[2]);
  CHECK(crowd.Round(kNsPerSecond) == std::multiset<pid_t>{2, 3});
}

}  // namespace
}  // namespace sampler::runtime
