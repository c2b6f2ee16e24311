#include "support/catch.h"
#include "support/inspect.h"
#include "support/product.h"

namespace sampler::test {
namespace {

const RunOptions kTimingHandle = {.env = {{"SAMPLER_TIME", "handle"}}};

TEST_CASE("Slow calls and passes keep their samples, running and waiting, and no others") {
  const Recording run({TestProgram("slow_requests")}, kTimingHandle);
  const std::map<std::string, double> truth = PrintedTruth(run.result.out);
  const double calls = truth.at("slow_calls");
  CHECK(SchemaErrors(run.file()).empty());
  for (const std::string limit : {"handle=100ms", "request = 100 MS", "handle=p99.01"}) {
    INFO(Sampler({"report", run.file(), "--slower-than", limit}).out);
    const View report = SamplerView({"report", run.file(), "--slower-than", limit});
    CHECK(report.Find("name", "rebuild").Number("total_s") ==
          Approx(truth.at("rebuild")).epsilon(0.2));
    CHECK(report.Find("name", "flush").Number("total_s") == Approx(truth.at("flush")).epsilon(0.2));
    CHECK_FALSE(report.Has("name", "between"));
    if (report.Has("name", "parse")) CHECK(report.Find("name", "parse").Number("total_pct") < 5);
  }
  CHECK(SamplerView({"calls", run.file(), "--slower-than", "90ms"}).Sum("calls") == calls);

  INFO(Sampler({"slow", run.file(), "--slower-than", "handle=90ms"}).out);
  const View slow = SamplerView({"slow", run.file(), "--slower-than", "handle=90ms"});
  CHECK(slow.rows.at(0).Text("where") == "main;handle;rebuild");
  CHECK(slow.Find("state", "sleep").Number("extra_s") ==
        Approx(truth.at("flush") / calls).epsilon(0.2));
  CHECK(slow.Sum("slow_s") == Approx(slow.summary.Number("slow_mean_s")).epsilon(0.001));
  CHECK(slow.rows.back().Number("extra_s") < 0.001);
}

TEST_CASE("A few slow calls in a range are not taken for the many quick ones outside") {
  const Recording run({TestProgram("stages")}, kTimingHandle);
  const std::map<std::string, double> truth = PrintedTruth(run.result.out);
  const std::string from = std::to_string(truth.at("from"));
  const std::string to = std::to_string(truth.at("to"));
  for (const auto& [view, count, total] :
       {std::tuple("calls", "calls", "total_s"), {"sections", "count", "wall_s"}}) {
    INFO(Sampler({view, run.file(), "--from", from, "--to", to}).out);
    const Record row = SamplerView({view, run.file(), "--from", from, "--to", to}).rows.at(0);
    CHECK(row.Number(count) == Approx(truth.at("calls")).epsilon(0.1));
    CHECK(row.Number(total) == Approx(truth.at("total")).epsilon(0.1));
    CHECK(row.Number("median_s") == Approx(0.02).epsilon(0.25));
    CHECK(SamplerView({view, run.file(), "--to", from}).rows.at(0).Number("p99_s") < 0.001);
  }
}

TEST_CASE("A limit that can't apply is refused with its reason") {
  const Recording untimed({"true"});
  const auto error = [&](const std::string& limit) {
    return Sampler({"report", untimed.file(), "--slower-than", limit}).err;
  };
  CHECK_THAT(error("p99"), HasText("nothing was timed"));
  CHECK_THAT(error("p101"), HasText("\"p101\" is no time"));
  CHECK_THAT(error("soon"), HasText("\"soon\" is no time"));
}

}  // namespace
}  // namespace sampler::test
