#include <sstream>

#include "probed_run.h"

namespace sampler::test {
namespace {

Arguments NamedCalls() { return {TestProgram("named_calls"), TestProgram("libcalls_late.so")}; }

ProbedRun Counting(const std::string& names) { return {NamedCalls(), {{"SAMPLER_COUNT", names}}}; }

std::string OffsetOf(const std::string& symbol) {
  std::istringstream lines(Run({"nm", TestProgram("named_calls")}).out);
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with(" " + symbol)) return "0x" + line.substr(0, line.find(' '));
  }
  return "";
}

TEST_CASE("Every way to name a function reaches it") {
  const auto [names, calls] = GENERATE(table<std::string, int>({
      {"parse", 14},
      {" parse , put ,", 14 + 13},
      {"get", 11 + 12},
      {"ns::Cache::get(char const *)", 12},
      {"_ZN2ns5Cache3getEi", 11},
      {"ns::Cache::*", 11 + 12 + 13},
      {"named_calls:parse", 14},
      {"cloned", 15},
      {"indirect", 16},
      {"early_function", 3 + 17},
      {"libc:getppid", 18},
      {"libc.so.6:signal", 20},
      {"libcalls_late:*_function", 2 * (3 + 22)},
      {"named_calls+" + OffsetOf("_ZN2ns5Cache3putEi"), 13},
      {"never_called", 0},
  }));
  CAPTURE(names);
  const ProbedRun run = Counting(names);
  CHECK(run.calls.summary.Number("calls") == calls);
  CHECK(run.calls.summary.Number("refused") == 0);
  CHECK(run.result.err.empty());
}

TEST_CASE("An IFUNC of libc is counted in the version that was chosen") {
  const ProbedRun run = Counting("libc:rindex");
  CHECK(run.Count("rindex") == 19);
  CHECK_THAT(run.Row("rindex").Text("note"), HasText("strrchr"));
}

TEST_CASE("The sampler's own calls don't count") {
  const ProbedRun run =
      Counting("libc:clock_gettime,sched_getcpu,_dl_find_object,sigprocmask,dlopen");
  CHECK(CpuSeconds(run.profile()) > 0.01);
  CHECK(run.Count("dlopen") == 2);
  CHECK(run.calls.summary.Number("calls") == 2);
}

TEST_CASE("A name that matches nothing says so, and suggests near ones") {
  const ProbedRun run = Counting("prase,libcalls_erly:*,named_calls+0x1,put");
  CHECK(run.Count("ns::Cache::put(int)") == 13);
  CHECK(!run.Row("prase").Has("calls"));
  for (const std::string& text : {run.result.err, Sampler({"calls", run.file()}).out}) {
    CHECK_THAT(text, HasText("no function matches this name; did you mean parse"));
    CHECK_THAT(text, HasText("no loaded module matches libcalls_erly"));
    CHECK_THAT(text, HasText("no function starts at that offset"));
  }
}

TEST_CASE("The view says where inlined copies are not counted") {
  const ProbedRun run = Counting("partly_inlined,always_inlined,parse");
  CHECK(run.Count("partly_inlined") == 21);
  CHECK_THAT(run.Row("partly_inlined").Text("note"), HasText("also inlined"));
  CHECK_THAT(run.Row("always_inlined").Text("note"), HasText("it was inlined"));
  CHECK(run.Row("(anonymous namespace)::parse(int)").Text("note").empty());
}

TEST_CASE("SAMPLER_INSTRUMENTED says so when the program is not instrumented") {
  const ProbedRun run(NamedCalls(), {{"SAMPLER_INSTRUMENTED", "1"}});
  CHECK_THAT(run.result.err, HasText("build with -finstrument-functions"));
}

TEST_CASE("sampler run takes the names, and its report has a calls column") {
  const TempFolder folder;
  const Result result = Sampler({"run", "--count", "put", "--count", "cloned", "--time", "indirect",
                                 "--format", "json", "--", NamedCalls()[0], NamedCalls()[1]},
                                {.folder = folder.path()});
  const View report = ParseView(result.err);
  CHECK(report.Find("name", "ns::Cache::put(int)").Number("calls") == 13);
  CHECK(report.Find("name", "indirect").Number("calls") == 16);
  CHECK(!report.Find("name", "main").Has("calls"));
}

}  // namespace
}  // namespace sampler::test
