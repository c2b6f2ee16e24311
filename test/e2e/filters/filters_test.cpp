#include "support/catch.h"
#include "support/product.h"
#include "support/synthetic.h"
#include "support/tolerance.h"

namespace sampler::test {
namespace {

const Recording& PipelineRun() {
  static const Recording run({TestProgram("pipeline"), "2"});
  return run;
}

TEST_CASE("with loading and saving excluded, the rest has its true split and sums to 100") {
  const std::string clock = GENERATE("cpu", "wall");
  CAPTURE(clock);
  const View truth = ParseView(PipelineRun().result.out);
  const View report =
      SamplerView({"report", PipelineRun().file(), "--exclude", "load,save", "--clock", clock});
  const double tolerance = TolerancePoints(3, report.summary.Number("samples"));
  double sum = 0;
  for (const Record& part : truth.rows) {
    const double share = report.Find("name", part.Text("name")).Number("total_pct");
    CHECK(share == Approx(100 * part.Number(clock) / truth.Sum(clock)).margin(tolerance));
    sum += share;
  }
  CHECK(sum == Approx(100).margin(tolerance));
  CHECK(report.Sum("self_pct") == Approx(100).margin(0.01));
  CHECK(report.summary.Number("cpu_s") == Approx(truth.Sum("cpu")).epsilon(0.1));
  CHECK(report.summary.Number("wall_s") == Approx(truth.Sum("wall")).epsilon(0.1));
  CHECK(report.summary.Number("removed_s") > (clock == "cpu" ? 0.8 : 1.2));
  CHECK_THAT(report.summary.Text("notes"), HasText("--exclude load"));
}

TEST_CASE("a state of waiting implies the wall clock") {
  const View tree = SamplerView({"tree", PipelineRun().file(), "--state", "pipe", "--inline"});
  CHECK(tree.summary.Text("clock") == "wall");
  CHECK(tree.Find("name", "load").Number("total_pct") == Approx(100).margin(5));
}

TEST_CASE("every view follows a filter") {
  const TempFolder folder;
  const std::string file = SaveProfile(
      MakeProfile({"main;load 1s", "main;solve 3s core=1", "loop;load 2s thread=reader"}), folder);
  const auto view = [&](Arguments arguments) {
    arguments.insert(arguments.end(), {file, "--exclude", "load"});
    return SamplerView(arguments);
  };
  CHECK(view({"report"}).summary.Number("cpu_s") == 3);
  CHECK(view({"threads"}).rows.size() == 1);
  CHECK(view({"threads"}).Sum("cpu_s") == 3);
  CHECK(view({"cores"}).Sum("cpu_s") == 3);
  CHECK(view({"phases"}).Sum("wall_s") == 3);
  CHECK(view({"tree"}).Sum("self_s") == 3);
  CHECK(view({"callers", "main"}).summary.Number("total_s") == 3);
  CHECK_FALSE(view({"stacks", "-n", "50"}).Has("name", "load"));
}

TEST_CASE("a view of a selection that holds no time still works") {
  const TempFolder folder;
  const std::string file = SaveProfile(MakeProfile({"main;solve 3s"}), folder);
  for (const char* command : {"report", "threads", "cores", "stat", "locks", "phases", "processes",
                              "sections", "tree", "stacks"}) {
    CAPTURE(command);
    const Result result = Sampler({command, file, "--core", "5"});
    CHECK(result.exit_code == 0);
    CHECK_THAT(result.out, HasText("no sample was taken on core 5"));
  }
}

TEST_CASE("a filter that matches nothing says so and suggests near names") {
  const Result excluded = Sampler({"report", PipelineRun().file(), "--exclude", "sve"});
  CHECK(excluded.exit_code == 0);
  CHECK_THAT(excluded.out, HasText("did you mean save"));
  const Result focused = Sampler({"report", PipelineRun().file(), "--focus", "thrity"});
  CHECK(focused.exit_code == 2);
  CHECK_THAT(focused.err, HasText("did you mean thirty?"));
}

}  // namespace
}  // namespace sampler::test
