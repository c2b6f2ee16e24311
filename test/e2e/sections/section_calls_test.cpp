#include <climits>

#include "truth.h"

namespace sampler::test {
namespace {

struct SectionRun : Recording {
  explicit SectionRun(const std::string& scenario)
      : Recording({TestProgram("section_calls"), scenario}),
        sections(SamplerView({"sections", file()})) {}

  View sections;
};

TEST_CASE("the scope guard stops its section when an exception passes") {
  const SectionRun run("guard");
  CHECK(Count(run.sections, "guarded") == 3);
  CHECK(run.sections.Sum("left_open") == 0);
}

TEST_CASE("names count by their text, and stay text on a terminal") {
  const SectionRun run("names");
  CHECK(run.sections.rows.size() == 302);
  CHECK(Count(run.sections, "name 0") == 2);
  CHECK(Count(run.sections, "name 299") == 2);
  CHECK(Count(run.sections, "[unnamed]") == 2);
  CHECK_THAT(run.result.err, HasText("-- [=1+1?[2J??K") && HasText("-- and 202 more"));
}

TEST_CASE("names past the limit share one section") {
  const SectionRun run("endless-names");
  CHECK(run.sections.Sum("count") == 50000);
  CHECK(run.sections.Sum("left_open") == 0);
  CHECK(Count(run.sections, "[other sections]") > 40000);
}

TEST_CASE("paused time is in no section") {
  const SectionRun run("pause");
  CheckTimes(run.sections, run.result.out);
  CHECK_FALSE(run.sections.Has("name", "paused"));
}

TEST_CASE("a pass that ends in a pause keeps its recorded part") {
  const SectionRun run("stop-paused");
  CheckTimes(run.sections, run.result.out);
  CHECK(Count(run.sections, "cut_short") == 1);
}

TEST_CASE("extremes and percentiles agree with the program's own") {
  const SectionRun run("lengths");
  for (const Bounds& truth : PrintedBounds(run.result.out)) {
    INFO(truth.name);
    const double tolerance = truth.name == "min_s" || truth.name == "max_s" ? 0.01 : 1.0 / 16;
    const double seconds = run.sections.Find("name", "varied").Number(truth.name);
    CHECK(seconds >= (1 - tolerance) * truth.least_s);
    CHECK(seconds <= (1 + tolerance) * truth.most_s);
  }
}

TEST_CASE("counts stay exact when the memory cap folds threads") {
  const Recording run({TestProgram("section_calls"), "many-threads"},
                      {.env = {{"SAMPLER_MEMORY", "12M"}}});
  const View sections = SamplerView({"sections", run.file()});
  CHECK(Count(sections, "7") == 3000);
  CHECK(sections.Sum("count") == 60000);
  CHECK(run.profile().threads.size() < 3000);
  CHECK(run.profile().phases.back().peak_memory_bytes < 16 << 20);
}

TEST_CASE("passes count up to a thread's and a process's last moment") {
  const SectionRun run("late");
  CHECK(Count(run.sections, "late") == 100 * PTHREAD_DESTRUCTOR_ITERATIONS);
  CHECK(Count(run.sections, "exit handler") == 1);
}

TEST_CASE("a library's constructor may use sections before the profiler has started") {
  // The loader runs the constructors of preloaded libraries from last to first.
  const std::string preload = LibraryPath() + ":" + TestProgram("early_sections");
  const TempFolder folder;
  const Result result = Run({"true"}, {.folder = folder.path(), .env = {{"LD_PRELOAD", preload}}});
  CHECK_THAT(result.err, HasText("-- [constructor] cumulated time: ") && HasText("(1 times)"));
}

TEST_CASE("ThreadSanitizer sees no race in threads that share sections") {
  const Arguments command = {TestProgram("section_calls_tsan"), "threads-at-once"};
  // It can't run with the address randomisation of some kernels.
  if (Run(command).exit_code != 0) {
    return Skip("ThreadSanitizer doesn't work here");
  }
  const Recording run(command);
  CHECK_THAT(run.result.err, !HasText("ThreadSanitizer"));
  CHECK(SamplerView({"sections", run.file()}).Sum("count") == 80);
}

TEST_CASE("a reset forgets the past of an open section too") {
  const SectionRun run("reset");
  CheckTimes(run.sections, run.result.out);
  CHECK(Count(run.sections, "spans") == 1);
  CHECK_FALSE(run.sections.Has("name", "forgotten"));
}

TEST_CASE("the sections of snapshots add up to the exit file") {
  const SectionRun run("snapshots");
  double busy_count = 0;
  double wall_s = 0;
  for (int phase = 1; phase <= 20; ++phase) {
    const std::string file = run.folder.Find("*.phase" + std::to_string(phase) + ".json").at(0);
    const View sections = SamplerView({"sections", file});
    CHECK(Count(sections, "step") == phase);
    if (sections.Has("name", "busy")) busy_count += Count(sections, "busy");
    wall_s += sections.Sum("wall_s");
    CHECK(sections.Sum("left_open") == 0);
  }
  CHECK(busy_count == 3000000);
  CHECK(Count(run.sections, "busy") == 3000000);
  CHECK(wall_s == Approx(run.sections.Sum("wall_s")).epsilon(1e-3));
}

TEST_CASE("a signal handler may use the section that it interrupts") {
  const SectionRun run("signals");
  CHECK(Count(run.sections, "shared") == std::stod(run.result.out));
  CHECK(run.sections.Sum("left_open") + run.sections.Sum("unmatched_stops") == 0);
}

TEST_CASE("a forked child has only its own part of an open section") {
  const SectionRun run("fork");
  std::vector<std::string> files = run.files();
  std::erase(files, run.file());
  REQUIRE(files.size() == 1);
  const View child = SamplerView({"sections", files[0]});
  CheckTimes(child, run.result.out);
  CHECK(child.rows.size() == 1);
  CHECK(run.sections.Find("name", "spans").Number("wall_s") >= 0.99 * 0.2);
}

TEST_CASE("a section that starts and stops in different functions has its samples and waits") {
  const SectionRun run("apart");
  const View within = SamplerView({"report", run.file(), "--section", "apart", "--clock", "wall"});
  CHECK(within.Find("name", "inside").Number("total_s") > 0.05);
  CHECK(within.Find("name", "usleep").Number("total_s") > 0.05);
  CHECK_FALSE(within.Has("name", "outside"));
}

}  // namespace
}  // namespace sampler::test
