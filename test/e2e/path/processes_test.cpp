// The path through a tree of processes.
#include <fstream>

#include "e2e/path/path_run.h"
#include "support/catch.h"

namespace sampler::test {
namespace {

// A report's wall time leaves out the moments between two programs of a process.
double SecondsFromFirstStartToLastEnd(const Recording& run) {
  Nanoseconds first_ns = std::numeric_limits<Nanoseconds>::max();
  Nanoseconds last_ns = 0;
  for (const std::string& file : run.files()) {
    const Profile profile = LoadProfile(file);
    const Nanoseconds start_ns = profile.processes.front().start_unix_us * 1000;
    first_ns = std::min(first_ns, start_ns);
    last_ns = std::max(last_ns, start_ns + profile.phases.back().end_ns);
  }
  return static_cast<double>(last_ns - first_ns) / 1e9;
}

// All but side_job lie on the path.
void CheckJobs(const Recording& run) {
  REQUIRE(run.result.exit_code == 0);
  const View report = PathReport(run.folder.path());
  CHECK(report.summary.Number("total_s") ==
        Approx(SecondsFromFirstStartToLastEnd(run)).epsilon(0.02));
  CHECK(report.summary.Number("path_unknown_waker_pct") < 5);
  for (const auto& [function, seconds] : PrintedTruth(run.result.out)) {
    CAPTURE(function);
    CHECK(TotalSeconds(report, function) ==
          Approx(function == "side_job" ? 0 : seconds).margin(0.03));
  }
}

TEST_CASE("make -j gets the chain of commands that set its length") {
  const TempFolder project;
  std::ofstream(project.path() + "/Makefile") << "all: made fetched side ; @$(JOB) link_all 0.15\n"
                                                 "made: ; @$(JOB) generate 0.15\n"
                                                 "fetched: made ; @true && $(JOB) download 0.3\n"
                                                 "side: ; @$(JOB) side_job 0.25\n";
  CheckJobs(Recording(
      {"make", "-j2", "-f", project.path() + "/Makefile", "JOB=" + TestProgram("path_job")},
      WithPath()));
}

TEST_CASE("The path crosses a shell, however that is started and waited for") {
  const std::string way = GENERATE("system", "fork", "exec");
  CAPTURE(way);
  const std::string job = TestProgram("path_job");
  const std::string script = job + " side_job 0.1 & first=$!; " + job + " download 0.25 & " +
                             "wait $!; wait $first; " + job + " link_all 0.15";
  CheckJobs(Recording({job, way, script}, WithPath()));
}

}  // namespace
}  // namespace sampler::test
