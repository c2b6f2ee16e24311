// Where the path ends, and what the views say of it.
#include "e2e/path/path_run.h"
#include "support/catch.h"

namespace sampler::test {
namespace {

Recording RecordStages(const std::string& way, const RunOptions& options = {}) {
  return Recording({TestProgram("path_stages"), way, "2000", "0.8"}, WithPath(options));
}

// On one line.
std::string ReportOf(const std::string& file, Arguments flags = {}) {
  flags.insert(flags.begin(), {"report", file});
  std::string text = Sampler(flags).out;
  std::ranges::replace(text, '\n', ' ');
  return text;
}

double SqueezeShare(const View& report) {
  return report.Find("name", "squeeze").Number("total_pct");
}

TEST_CASE("The report leads with the path, and names the stage that limits a pipeline") {
  const Recording run = RecordStages("queues");
  CHECK(SchemaErrors(run.file()).empty());
  CHECK_THAT(ReportOf(run.file()), HasText("The limit is thread squeezer in squeeze") &&
                                       HasText("thread fetcher in fetch (blocked") &&
                                       !HasText("idle or poll") && !HasText("gap"));
  const Record squeeze = SamplerView({"report", run.file()}).Find("name", "squeeze");
  CHECK(squeeze.Number("path_total_pct") > 85);
  CHECK(squeeze.Number("cpu_total_pct") < 80);

  const double whole_s = PathReport(run.file()).summary.Number("total_s");
  const auto total_s = [&](const Arguments& flags) {
    return PathReport(run.file(), flags).summary.Number("total_s");
  };
  CHECK(total_s({"--from", "0.2s", "--to", "0.5s"}) == Approx(0.3).epsilon(0.01));
  CHECK(total_s({"--focus", "squeeze"}) + total_s({"--exclude", "squeeze"}) == Approx(whole_s));
  CHECK(total_s({"--state", "running"}) + total_s({"--state", "ready,blocked"}) == Approx(whole_s));
  CHECK(total_s({"--thread", "fetcher"}) < whole_s / 10);

  // A filter breaks the chains, so a filtered file must bring its path along.
  const std::string filtered = run.folder.path() + "/filtered.json";
  REQUIRE(Sampler({"merge", run.file(), "--thread", "squeezer", "-o", filtered}).exit_code == 0);
  CHECK(PathReport(filtered).summary.Number("total_s") ==
        Approx(total_s({"--thread", "squeezer"})));

  for (const Arguments& view : std::vector<Arguments>{{"tree"},
                                                      {"stacks"},
                                                      {"callers", "squeeze"},
                                                      {"export", "--format", "folded"},
                                                      {"diff", run.file()}}) {
    Arguments command = view;
    command.insert(command.end(), {run.file(), "--measure", "critical"});
    const Result result = Sampler(command);
    CAPTURE(view, result.err);
    CHECK(result.exit_code == 0);
    if (view[0] != "diff") CHECK_THAT(result.out, HasText("squeeze"));
  }
}

TEST_CASE("A path that only polls is called that, and --path-end picks another") {
  const Recording run = RecordStages("watched");
  CHECK_THAT(ReportOf(run.file()), HasText("may only idle or poll"));
  CHECK(SqueezeShare(PathReport(run.file(), {"--path-end", "storer"})) > 85);
  CHECK_THAT(Sampler({"report", run.file(), "--path-end", "storr"}).err, HasText("storer"));
}

TEST_CASE("Without an exit the path ends with --thread, or else with the busiest") {
  const Recording run = RecordStages("killed", {.env = {{"SAMPLER_SNAPSHOT_EVERY", "300ms"}}});
  CHECK_THAT(ReportOf(run.file()), HasText("ends with the busiest thread, squeezer"));
  CHECK(SqueezeShare(PathReport(run.file(), {"--thread", "storer"})) > 85);

  const std::string window = run.folder.Find("*.phase2.json").at(0);
  const View report = PathReport(window, {"--thread", "storer"});
  CHECK(SqueezeShare(report) > 85);
  CHECK(report.summary.Number("total_s") == Approx(report.summary.Number("wall_s")).epsilon(0.02));
}

TEST_CASE("The path of slow calls leads into the thread that they waited for") {
  const Recording run({TestProgram("path_slow_server")},
                      WithPath({.env = {{"SAMPLER_TIME", "handle"}}}));
  const View report = PathReport(run.file(), {"--slower-than", "50ms"});
  const double slow_s = PrintedTruth(run.result.out).at("slow");
  CHECK(report.summary.Number("total_s") + report.summary.Number("path_gap_s") ==
        Approx(slow_s).epsilon(0.02));
  CHECK(TotalSeconds(report, "rebuild") > 0.8 * slow_s);
  CHECK(TotalSeconds(report, "compact") < 0.05 * slow_s);
}

TEST_CASE("Time behind a waker in another process is shown as such") {
  const Recording run({TestProgram("path_stages"), "shared", "2000", "0.4"}, WithPath());
  CHECK(PathReport(run.file()).summary.Number("path_unknown_waker_pct") > 85);
  CHECK_THAT(ReportOf(run.file()), HasText("behind an unknown waker (semaphore)"));
}

TEST_CASE("A profile without the path says how to get one") {
  const Recording run({TestProgram("path_job"), "generate", "0.02"});
  const Result result = Sampler({"report", run.file(), "--measure", "critical"});
  CHECK(result.exit_code != 0);
  CHECK_THAT(result.err, HasText("--critical-path"));
  CHECK_THAT(ReportOf(run.file()), !HasText("Critical path"));
}

}  // namespace
}  // namespace sampler::test
