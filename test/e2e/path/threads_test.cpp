// The path through the threads of one process, against the programs' own account of it.
#include <sched.h>

#include "e2e/path/path_run.h"
#include "support/catch.h"
#include "support/tolerance.h"

namespace sampler::test {
namespace {

constexpr double kMostPoints = 5;

// It must be as long as the run, with nothing left behind an unknown waker.
void CheckPath(const Recording& run) {
  REQUIRE(run.result.exit_code == 0);
  CHECK(run.result.err.empty());
  const View report = PathReport(run.file());
  CHECK(report.summary.Number("total_s") == Approx(report.summary.Number("wall_s")).epsilon(0.02));
  CHECK(report.summary.Number("path_unknown_waker_pct") < kMostPoints);
  CHECK(!HasNote(run.profile(), "path-unfollowed"));

  const PathShares shares(run);
  for (const auto& [function, truth] : shares.truth) {
    CAPTURE(function);
    CHECK(shares.found.at(function) ==
          Approx(truth).margin(TolerancePoints(kMostPoints, shares.samples, truth)));
  }
}

TEST_CASE("The path follows each way of waking a thread") {
  const auto [program, mechanism] = GENERATE(table<std::string, std::string>({
      {"path_ping_pong", "semaphore"},
      {"path_ping_pong", "condition"},
      {"path_ping_pong", "timed"},
      {"path_ping_pong", "futex"},
      {"path_ping_pong", "pipe"},
      {"path_ping_pong", "poll"},
      {"path_ping_pong", "select"},
      {"path_ping_pong", "epoll"},
      {"path_lock_queue", "mutex"},
      {"path_lock_queue", "rwlock"},
      {"path_lock_queue", "spinlock"},
      {"path_fork_join", "barrier"},
      {"path_fork_join", "join"},
      {"path_fork_join", "omp-region"},
      {"path_fork_join", "omp-barrier"},
  }));
  CAPTURE(mechanism);
  CheckPath(Recording({TestProgram(program), mechanism, "700", "0.6"}, WithPath()));
}

TEST_CASE("The path holds for hand-offs far shorter and far longer than the looks") {
  const std::string unit = GENERATE("50", "50000");
  CAPTURE(unit);
  CheckPath(Recording({TestProgram("path_ping_pong"), "mixed", unit, "1.2"}, WithPath()));
}

TEST_CASE("The path says when turns are so brief that samples disturb them") {
  const auto [unit, is_brief] = GENERATE(table<std::string, bool>({{"20", true}, {"700", false}}));
  const Recording run({TestProgram("path_ping_pong"), "semaphore", unit, "0.4"}, WithPath());
  CHECK(HasNote(run.profile(), "path-brief-turns") == is_brief);
}

TEST_CASE("A wait for the outside is on the path only where it holds things up") {
  CheckPath(Recording({TestProgram("path_ping_pong"), "remote", "3000", "1.5"}, WithPath()));
}

TEST_CASE("The path follows a library that is loaded later") {
  CheckPath(Recording(
      {TestProgram("path_loader"), TestProgram("path_plugin"), "omp-region", "700", "0.6"},
      WithPath()));
}

TEST_CASE("On one core the path waits for it, and is still as long as the run") {
  const Recording run({"taskset", "-c", std::to_string(sched_getcpu()),
                       TestProgram("path_ping_pong"), "mixed", "700", "0.9"},
                      WithPath());
  CheckPath(run);
  CHECK(PathReport(run.file()).summary.Number("path_core_pct") > 5);
}

TEST_CASE("The path keeps its length and its shares at the memory cap") {
  const Recording run({TestProgram("path_ping_pong"), "remote", "150", "3"},
                      WithPath({.env = {{"SAMPLER_MEMORY", "8M"}, {"SAMPLER_WAIT_HZ", "2000"}}}));
  REQUIRE(HasNote(run.profile(), "path-folded"));
  CheckPath(run);
}

TEST_CASE("A function's share of the path is what shortening it gains") {
  const auto record = [](const std::string& faster) {
    return Recording({TestProgram("path_ping_pong"), "remote", "10000", "0.9"},
                     WithPath({.env = {{"FASTER", faster}}}));
  };
  const auto wall_s = [](const Recording& run) { return PrintedTruth(run.result.out).at("wall"); };
  const Recording before = record("");
  const View report = PathReport(before.file());
  for (const std::string function : {"fetch_remote", "nap"}) {
    CAPTURE(function);
    CHECK(wall_s(before) - wall_s(record(function)) ==
          Approx(TotalSeconds(report, function) / 5).margin(wall_s(before) * 0.04));
  }
}

}  // namespace
}  // namespace sampler::test
