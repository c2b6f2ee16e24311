// The programs abort if a probe changes a result.
#include "probed_run.h"

namespace sampler::test {
namespace {

void CheckAgainstOwnCounts(const ProbedRun& run) {
  const std::map<std::string, double> truth = PrintedTruth(run.result.out);
  CHECK(truth.size() >= 14);
  for (const auto& [name, count] : truth) {
    CAPTURE(name);
    CHECK(run.Count(name) == count);
  }
}

// The two exceptions move to another thread, or can't be timed.
void CheckAllAreTimed(const ProbedRun& run) {
  for (const auto& [name, count] : PrintedTruth(run.result.out)) {
    CAPTURE(name);
    if (name == "probed_yield" || name == "probed_return_address") continue;
    CHECK(run.Row(name).Number("untimed") == 0);
  }
}

TEST_CASE("Counts are exact, however a function is called and left") {
  const std::string build = GENERATE("gcc_O0", "gcc_O2", "clang_O0", "clang_O2", "gcc_protected");
  const std::string setting = GENERATE("SAMPLER_COUNT", "SAMPLER_TIME");
  CAPTURE(build, setting);
  const ProbedRun run({TestProgram("awkward_calls_" + build)}, {{setting, "probed_*"}});
  CheckAgainstOwnCounts(run);
  if (setting == "SAMPLER_COUNT") return;
  CheckAllAreTimed(run);
  CHECK_THAT(run.Row("probed_return_address").Text("note"), HasText("only counted"));
}

TEST_CASE("A program survives probes on every function of it and of its libraries") {
  const std::string setting = GENERATE("SAMPLER_COUNT", "SAMPLER_TIME");
  CAPTURE(setting);
  CheckAgainstOwnCounts(ProbedRun({TestProgram("awkward_calls_gcc_O2")}, {{setting, "*"}}));
}

TEST_CASE("An instrumented program has every function counted and timed") {
  const std::string compiler = GENERATE("gcc", "clang");
  CAPTURE(compiler);
  const ProbedRun run({TestProgram("instrumented_calls_" + compiler)},
                      {{"SAMPLER_INSTRUMENTED", "1"}, {"SAMPLER_TIME", "probed_recursive"}});
  CheckAgainstOwnCounts(run);
  CheckAllAreTimed(run);
  CHECK(run.Count("main") == 1);
  CHECK(run.Row("main").Number("total_s") > run.Row("probed_pass_exception").Number("total_s"));
}

TEST_CASE("Entries that are hard to patch are counted exactly, or refused with the reason") {
  const std::string setting = GENERATE("SAMPLER_COUNT", "SAMPLER_TIME");
  CAPTURE(setting);
  const ProbedRun run({TestProgram("entry_shapes")}, {{setting, "shape_*,refused_*"}});
  CHECK(run.calls.rows.size() == 12);
  for (const Record& row : run.calls.rows) {
    CAPTURE(row.Text("name"), row.Text("note"));
    if (row.Text("name").starts_with("shape_")) CHECK(row.Number("calls") == 1000);
  }
  CHECK(!run.Row("refused_loop_with_call").Has("calls"));
  CHECK_THAT(run.result.err, HasText("not probed: refused_loop_with_call: it jumps back"));
}

TEST_CASE("Each thread has its own count, however short it lives") {
  const ProbedRun run({TestProgram("timed_calls"), "threads"}, {{"SAMPLER_COUNT", "tick"}});
  const Profile profile = run.profile();
  CHECK(profile.call_totals.size() == 500);
  CHECK(std::ranges::all_of(profile.call_totals, [&](const CallTotals& totals) {
    return totals.count == 3 && profile.threads[totals.thread].tid != 0;
  }));
}

TEST_CASE("A forked child counts its own calls") {
  const std::string setting = GENERATE("SAMPLER_COUNT", "SAMPLER_TIME");
  const ProbedRun run({TestProgram("timed_calls"), "fork"}, {{setting, "tick,split"}});
  CHECK(run.Count("tick") == 8);
  CHECK(run.Count("split") == 1);
  std::vector<std::string> files = run.files();
  std::erase(files, run.file());
  REQUIRE(files.size() == 1);
  const View child = SamplerView({"calls", files[0]});
  CHECK(child.Find("name", "tick").Number("calls") == 7);
  CHECK(child.Find("name", "split").Number("calls") == 0);
}

}  // namespace
}  // namespace sampler::test
