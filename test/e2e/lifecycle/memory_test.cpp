// The library's memory is bounded, and totals stay exact at the bound.
#include "support/catch.h"
#include "support/inspect.h"
#include "support/product.h"

namespace sampler::test {
namespace {

double AddedMib(const Arguments& command, const Recording& run) {
  return PrintedTruth(run.result.out).at("peak_mib") -
         PrintedTruth(Run(command).out).at("peak_mib");
}

TEST_CASE("A short run adds at most 8 MiB, and 32 KiB for each live thread") {
  const int idle_threads = GENERATE(0, 300);
  const Arguments command = {TestProgram("churn"), "1", "1", std::to_string(idle_threads)};
  CHECK(AddedMib(command, Recording(command)) < 8 + idle_threads * 32.0 / 1024);
}

TEST_CASE("At the memory cap detail coarsens, totals stay exact, and the report says so") {
  const Recording run({TestProgram("churn"), "8", "2", "0"},
                      {.env = {{"SAMPLER_MEMORY", "8M"}, {"SAMPLER_HZ", "10000"}}});
  CHECK(AddedMib({TestProgram("churn"), "0.5", "2", "0"}, run) < 8);
  const Profile profile = run.profile();
  CHECK(CpuSeconds(profile) + OwnCpuSeconds(profile) ==
        Approx(PrintedTruth(run.result.out).at("cpu")).epsilon(0.01));
  CHECK_THAT(Sampler({"report", run.file()}).out, HasText("The memory cap was reached"));
}

TEST_CASE("A host that fills its address space with threads still gets its profile") {
  const Recording run({"sh", "-c", "ulimit -v 100000; exec " + TestProgram("crowd")});
  CHECK(run.result.exit_code == 0);
  CHECK(run.profile().processes.at(0).program == "crowd");
}

}  // namespace
}  // namespace sampler::test
