#include <regex>

#include "truth.h"

namespace sampler::test {
namespace {

std::string MarkedProgram() { return TestProgram(GENERATE("marked", "marked_clang_o0")); }

TEST_CASE("sections nest and overlap, and samples know which were open") {
  const Recording run({MarkedProgram(), "nest"});
  const View sections = SamplerView({"sections", run.file()});
  CheckTimes(sections, run.result.out);
  for (const char* name : {"outer", "inner", "late"}) CHECK(Count(sections, name) == 10);

  const Record& inner = sections.Find("name", "inner");
  CHECK(inner.Number("cpu_s") == Approx(0.3).margin(0.08));
  CHECK(inner.Number("min_s") >= 0.99 * 0.03);
  CHECK(inner.Number("min_s") <= inner.Number("median_s"));
  CHECK(inner.Number("p99_s") <= inner.Number("max_s"));
  CHECK(sections.Find("name", "late").Number("cpu_s") < 0.03);

  const View within = SamplerView({"report", run.file(), "--section", "inner"});
  CHECK(within.Has("name", "inside"));
  CHECK_FALSE(within.Has("name", "outside"));
  CHECK(SchemaErrors(run.file()) == "");
}

TEST_CASE("sections are printed at exit, unless the run is quiet or unprofiled") {
  const Arguments command = {TestProgram("marked"), "recurse"};
  const std::regex lines(R"(-- \[around\] cumulated time: [0-9.]+s \(3 times\)\n)"
                         R"(-- \[descend\] cumulated time: [0-9.]+s \(5000 times\)\n)");
  const std::string printed = Recording(command).result.err;
  INFO(printed);
  CHECK(std::regex_match(printed, lines));
  CHECK(Recording(command, {.env = {{"SAMPLER_QUIET", "1"}}}).result.err == "");
  CHECK(Run(command).err == "");
}

TEST_CASE("recursion counts every pass, and its time once") {
  const Recording run({MarkedProgram(), "recurse"});
  const View sections = SamplerView({"sections", run.file()});
  CheckTimes(sections, run.result.out);
  const Record& descend = sections.Find("name", "descend");
  CHECK(descend.Number("count") == 5000);
  CHECK(descend.Number("wall_s") >= 0.99 * 0.06);
  CHECK(descend.Number("wall_s") <= sections.Find("name", "around").Number("wall_s"));
  CHECK(descend.Number("left_open") == 0);
}

TEST_CASE("threads that come and go lose no pass") {
  const Recording run({TestProgram("marked"), "threads"});
  const View sections = SamplerView({"sections", run.file()});
  CheckTimes(sections, run.result.out);
  CHECK(Count(sections, "work") == 200);
  CHECK(Count(sections, "tiny") == 200000);
}

TEST_CASE("a section left open or stopped without a start is reported, and spoils nothing") {
  const Recording run({MarkedProgram(), "leave"});
  const View sections = SamplerView({"sections", run.file()});
  CheckTimes(sections, run.result.out);
  CHECK(Count(sections, "leaky") == 5);
  CHECK(sections.Find("name", "leaky").Number("left_open") == 10);
  CHECK(sections.Find("name", "stray").Number("unmatched_stops") == 1);
  CHECK_FALSE(SamplerView({"report", run.file(), "--section", "leaky"}).Has("name", "outside"));
  CHECK_THAT(run.result.err, HasText("-- [leaky] left open 10 times") &&
                                 HasText("-- [stray] stopped without a start 1 time"));
}

TEST_CASE("a stop finds its own start below those that an exception left open") {
  const Recording run({MarkedProgram(), "leave-recursion"});
  const View sections = SamplerView({"sections", run.file()});
  CheckTimes(sections, run.result.out);
  CHECK(Count(sections, "thrown") == 1);
  CHECK(sections.Find("name", "thrown").Number("left_open") == 2);
}

TEST_CASE("a section left open millions of times still times its whole passes") {
  const Recording run({TestProgram("marked"), "leave-often"});
  const View sections = SamplerView({"sections", run.file()});
  CheckTimes(sections, run.result.out);
  CHECK(sections.Find("name", "often").Number("left_open") == 3000000);
  CHECK(run.profile().phases.back().peak_memory_bytes < 32 << 20);
}

}  // namespace
}  // namespace sampler::test
