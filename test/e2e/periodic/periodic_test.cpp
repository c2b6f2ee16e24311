// Loops that keep step with the kernel's tick.
#include "support/catch.h"
#include "support/inspect.h"
#include "support/product.h"
#include "support/tolerance.h"

namespace sampler::test {
namespace {

struct PacedRun {
  PacedRun(const std::string& pacer, const std::string& period_us, bool allows_perf) {
    Arguments command = {TestProgram("paced_loop"), pacer, period_us, "4"};
    const RunOptions options{.folder = folder.path(), .env = {{"SAMPLER_OUTPUT", "loop.json"}}};
    if (!allows_perf) command.push_back(LibraryPath());
    const Result result = Run(command, allows_perf ? Preloaded(options) : options);
    INFO(result.out << result.err);
    REQUIRE(result.exit_code == 0);
    truth = PrintedTruth(result.out);
    profile = LoadProfile(folder / "loop.json");
  }

  TempFolder folder;
  std::map<std::string, double> truth;
  Profile profile;
};

void CheckShares(const PacedRun& run) {
  constexpr double kSamplesPerSecond = 250;
  INFO(Outline(run.profile));
  double true_us = 0;
  double sampled_s = 0;
  for (const auto& [step, us] : run.truth) {
    true_us += us;
    sampled_s += CpuSecondsUnder(run.profile, step);
  }
  CHECK(sampled_s > 0.7 * true_us / 1e6);
  for (const auto& [step, us] : run.truth) {
    CAPTURE(step);
    CHECK(100 * CpuSecondsUnder(run.profile, step) / sampled_s ==
          Approx(100 * us / true_us).margin(TolerancePoints(3, sampled_s * kSamplesPerSecond)));
  }
  CHECK(!HasNote(run.profile, "tick-lockstep"));
}

TEST_CASE("A loop in step with the tick has its true shares, and no wait of it ends early") {
  const auto [pacer, period_us] = GENERATE(table<std::string, std::string>({{"sleep", "4000"},
                                                                            {"timerfd", "1000"},
                                                                            {"poll", "10000"},
                                                                            {"socket", "20000"},
                                                                            {"epoll", "2000"}}));
  const bool allows_perf = GENERATE(false, true);
  CAPTURE(pacer, period_us, allows_perf);
  CheckShares(PacedRun(pacer, period_us, allows_perf));
}

TEST_CASE("A loop that signals could harm keeps its waits and transfers, and gets a note") {
  const std::string pacer = GENERATE("raw-futex", "transfer");
  CAPTURE(pacer);
  CHECK(HasNote(PacedRun(pacer, "8000", false).profile, "tick-lockstep"));
}

TEST_CASE("A loop that drifts past the tick gets no note") {
  CheckShares(PacedRun("raw-futex", "4370", false));
}

}  // namespace
}  // namespace sampler::test
