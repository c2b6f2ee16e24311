// User and system time, against a program that asks the kernel for its own.
#include "support/catch.h"
#include "support/inspect.h"
#include "support/product.h"
#include "support/tolerance.h"

namespace sampler::test {
namespace {

constexpr std::array kFunctions = {"compute", "read_zeros", "touch_pages", "alternate"};

double TrueSystemPercent(const Recording& run, const std::string& function) {
  const std::map<std::string, double> truth = PrintedTruth(run.result.out);
  const double system = truth.at(function + "_system");
  return 100 * system / (system + truth.at(function + "_user"));
}

double TotalOf(const View& report, const std::string& function) {
  return report.Has("name", function) ? report.Find("name", function).Number("total_s") : 0;
}

const Recording& UsualRun() {
  static const Recording run({TestProgram("sides"), "1"});
  return run;
}

TEST_CASE("Each function's system share is within 3 points, and has its cause") {
  const Recording& run = UsualRun();
  const View report = SamplerView({"report", run.file()});
  const View user = SamplerView({"report", run.file(), "--measure", "user"});
  const View system = SamplerView({"report", run.file(), "--measure", "system"});
  for (const std::string function : kFunctions) {
    CAPTURE(function);
    const auto truth = Approx(TrueSystemPercent(run, function)).margin(3);
    const double cpu = TotalOf(user, function) + TotalOf(system, function);
    CHECK(report.Find("name", function).Number("total_system_pct") == truth);
    CHECK(100 * TotalOf(system, function) / cpu == truth);
    CHECK(cpu == Approx(TotalOf(report, function)).epsilon(0.03));
  }
  const View rest = SamplerView({"threads", run.file(), "--exclude", "read"});
  CHECK(rest.Find("name", "alternate").Number("system_s") <
        rest.Find("name", "alternate").Number("cpu_s") / 5);
  CHECK(report.Find("name", "read_zeros").Text("total_system_cause") == "read");
  CHECK(report.Find("name", "touch_pages").Text("self_system_cause") == "page fault");
  CHECK_THAT(Sampler({"report", run.file()}).out, HasText("page fault"));
  CHECK(SchemaErrors(run.file()).empty());
}

// With several ticks to a sample the registers decide, and above the tick's rate the task clock.
TEST_CASE("The shares hold at other rates") {
  const std::string hz = GENERATE("83", "997");
  const Recording run({TestProgram("sides"), "1.2"}, {.env = {{"SAMPLER_HZ", hz}}});
  const View report = SamplerView({"report", run.file()});
  const double samples = std::min(report.summary.Number("samples") / kFunctions.size(), 300.0);
  for (const std::string function : kFunctions) {
    CAPTURE(hz, function);
    const double truth = TrueSystemPercent(run, function);
    CHECK(report.Find("name", function).Number("total_system_pct") ==
          Approx(truth).margin(TolerancePoints(3, samples, std::clamp(truth, 2.0, 98.0))));
  }
}

TEST_CASE("Exports and diffs weigh by the side") {
  const std::string file = UsualRun().file();
  const auto folded = [&](const std::string& measure) {
    return Sampler({"export", "--format", "folded", file, "--measure", measure}).out;
  };
  std::map<std::string, double> weights = PrintedTruth(folded("system"));
  const auto weight_of = [&](const std::string& function) {
    double sum = 0;
    for (const auto& [path, weight] : weights) {
      if (path.find(function) != std::string::npos) sum += weight;
    }
    return sum;
  };
  CHECK(weight_of("read_zeros") > 10 * weight_of("compute"));
  weights = PrintedTruth(folded("user"));
  CHECK(weight_of("compute") > 10 * weight_of("read_zeros"));
  CHECK(SamplerView({"diff", file, file, "--measure", "system"}).summary.Text("clock") == "system");
}

TEST_CASE("A profile without sides says so, and fails no gate") {
  const std::string old = SourcePath("test/unit/profile/samples/v1_word_count.json");
  CHECK_THAT(Sampler({"tree", old, "--measure", "user"}).out, HasText("are unknown for 100"));
  CHECK(!SamplerView({"report", old}).rows.at(0).Has("self_system_pct"));
  const Result diff =
      Sampler({"diff", old, UsualRun().file(), "--measure", "system", "--fail-above", "5"});
  CHECK(diff.exit_code == 2);
  CHECK_THAT(diff.err, HasText("are unknown for 100"));
}

}  // namespace
}  // namespace sampler::test
