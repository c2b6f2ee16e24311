#include <sampler/sampler.h>

#include "support/catch.h"
#include "support/product.h"

namespace sampler::test {
namespace {

double TotalPercent(const View& report, const std::string& function) {
  return report.Has("name", function) ? report.Find("name", function).Number("total_pct") : 0;
}

double CpuSeconds(const Profile& profile) {
  Nanoseconds cpu_ns = 0;
  for (const ThreadTotals& totals : profile.thread_totals) cpu_ns += totals.cpu_ns();
  return static_cast<double>(cpu_ns) / 1e9;
}

TEST_CASE("each snapshot holds its own phase's function") {
  const Recording run({TestProgram("api_calls"), "snapshots"});
  REQUIRE(run.result.exit_code == 0);
  const std::vector<std::string> files = run.folder.Find("*.phase?.json");
  const std::vector<std::string> functions = {"first", "second", "third"};
  REQUIRE(files.size() == functions.size());
  for (std::size_t phase = 0; phase < files.size(); ++phase) {
    const View report = SamplerView({"report", files[phase]});
    for (const std::string& function : functions) {
      const double percent = TotalPercent(report, function);
      CHECK((function == functions[phase] ? percent > 50 : percent < 2));
    }
  }
  CHECK(LoadProfile(files[1]).phases.at(0).name == "two");
}

TEST_CASE("a named phase writes no file, and can be selected") {
  const Recording run({TestProgram("api_calls"), "phases"});
  CHECK(run.files().size() == 1);
  const View load = SamplerView({"report", run.file(), "--phase", "load"});
  CHECK(TotalPercent(load, "first") > 50);
  CHECK(TotalPercent(load, "second") < 2);
  CHECK(TotalPercent(SamplerView({"report", run.file(), "--phase", "save"}), "second") > 50);
}

TEST_CASE("what was paused or reset is in no total") {
  const Recording run({TestProgram("api_calls"), GENERATE("pause", "moncontrol", "reset")});
  const View report = SamplerView({"report", run.file()});
  CHECK(report.summary.Number("cpu_s") == Approx(0.2).margin(0.02));
  CHECK(TotalPercent(report, "first") > 0);
  CHECK(TotalPercent(report, "second") == 0);
  CHECK(TotalPercent(report, "third") > 0);
}

TEST_CASE("1,000 snapshots in a burst lose no time, and stay within the memory cap") {
  constexpr std::int64_t kCapAndProgramBytes = 16 << 20;
  const Recording run({TestProgram("api_calls"), "burst"}, {.env = {{"SAMPLER_MEMORY", "12M"}}});
  REQUIRE(run.result.exit_code == 0);
  const std::vector<std::string> files = run.folder.Find("*.phase*.json");
  CHECK(files.size() == 1000);
  double cpu_s = 0;
  for (const std::string& file : files) cpu_s += CpuSeconds(LoadProfile(file));
  const Profile whole = run.profile();
  CHECK(cpu_s == Approx(std::stod(run.result.out)).epsilon(0.02));
  CHECK(cpu_s == Approx(CpuSeconds(whole)).epsilon(0.02));
  CHECK(whole.phases.back().peak_memory_bytes < kCapAndProgramBytes);
}

TEST_CASE("several threads may control the profile at once") {
  const Recording run({TestProgram("api_calls"), "threads"});
  CHECK(run.result.exit_code == 0);
  CHECK(run.folder.Find("*.phase*.json").size() == 100);
  CHECK(SamplerView({"sections", run.file()}).Find("name", "round").Number("count") == 100);
}

TEST_CASE("the program learns that a snapshot failed") {
  const TempFolder folder;
  folder.Write("out/keep", "");
  const Result result =
      Run({TestProgram("api_calls"), "no-folder"},
          Preloaded({.folder = folder.path(), .env = {{"SAMPLER_OUTPUT", "out"}}}));
  CHECK(result.exit_code == SAMPLER_SNAPSHOT_FAILED);
}

}  // namespace
}  // namespace sampler::test
