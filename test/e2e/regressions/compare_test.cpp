// `sampler compare` and `sampler diff` on real runs.
#include <algorithm>
#include <filesystem>

#include "support/catch.h"
#include "support/product.h"

namespace sampler::test {
namespace {

TEST_CASE("The CI recipe fails on a slower build, and its runs can be examined") {
  const TempFolder folder;
  const std::string path =
      std::filesystem::path(SamplerPath()).parent_path().string() + ":/usr/bin:/bin";
  const Result gate = Run({SourcePath("examples/regression_gate/gate.sh"),
                           TestProgram("revision_old"), TestProgram("revision_new")},
                          {.folder = folder.path(), .env = {{"PATH", path}, {"RUNS", "6"}}});
  INFO(gate.out << gate.err);
  REQUIRE(gate.exit_code == 1);
  CHECK_THAT(gate.err, HasText("run 6/6: new"));
  CHECK_THAT(folder.Read("performance.md"),
             HasText("**Failed") && HasText("| `Solve` | function |"));

  const Arguments diff = {"diff", folder / "profiles/old", folder / "profiles/new"};
  const View view = SamplerView(diff);
  CHECK(view.summary.Number("old_runs") == 6);
  for (const Record& row : {view.Find("name", "Solve()"), view.Find("name", "solving")}) {
    CHECK(row.Text("verdict") == "slower");
    CHECK(row.Number("change_pct") == Approx(100).margin(50));
  }
  const Record& lambda = view.Find("name", "main::{lambda()}::operator()() const");
  CHECK(lambda.Number("new_s") == Approx(lambda.Number("old_s")).epsilon(0.5));

  Arguments by_line = diff;
  by_line.insert(by_line.end(), {"--by", "line", "--focus", "Solve"});
  const View lines = SamplerView(by_line);
  // The first loop goes from half of its function to three quarters.
  CHECK(lines.Find("name", "revision.cpp:507").Number("change_pct") == Approx(50).margin(30));
}

TEST_CASE("compare catches a program that is slower everywhere") {
  const std::string program = TestProgram("revision_old");
  const Result result = Sampler({"compare", "--runs", "4", "--fail-above", "5", "--format", "json",
                                 program + " 0.5", program + " 1"});
  CHECK(result.exit_code == 1);
  const View view = ParseView(result.out);
  CHECK(view.summary.Text("verdict") == "slower");
  CHECK(view.summary.Number("change_pct") == Approx(100).margin(30));
}

TEST_CASE("compare points out waiting that the CPU clock misses, and the wall clock gates on it") {
  const TempFolder folder;
  const Result result =
      Sampler({"compare", "--runs", "5", "--keep", folder.path(), "sleep 0.1", "sleep 0.4"});
  CHECK_THAT(result.out, HasText("--clock wall"));
  const Result gate = Sampler({"diff", folder / "old", folder / "new", "--interleaved", "--clock",
                               "wall", "--fail-above", "5"});
  CHECK(gate.exit_code == 1);
}

TEST_CASE("compare takes turns, and keeps the commands' output out of its own") {
  const TempFolder folder;
  const Result result = Sampler({"compare", "--runs", "2", "--format", "json",
                                 "echo old | tee -a order", "echo new | tee -a order"},
                                {.folder = folder.path()});
  CHECK(result.exit_code == 0);
  CHECK(ParseView(result.out).summary.Number("new_runs") == 2);
  CHECK(folder.Read("order") == "old\nnew\nold\nnew\n");
  CHECK(folder.Find("*.json").empty());
}

TEST_CASE("A command that fails stops the comparison") {
  const Result failed = Sampler({"compare", "true", "echo no input >&2; exit 3"});
  CHECK(failed.exit_code == 2);
  CHECK_THAT(failed.err, HasText("no input") && HasText("run 1 of the new command") &&
                             HasText("exit status 3") && !HasText("run 2/"));

  const Result missing = Sampler({"compare", "./missing", "true"});
  CHECK(missing.exit_code == 2);
  CHECK_THAT(missing.err, HasText("old command (./missing) could not start"));
}

}  // namespace
}  // namespace sampler::test
