#include "probed_run.h"

namespace sampler::test {
namespace {

ProbedRun Scene(const std::string& scene, const std::map<std::string, std::string>& settings) {
  return {{TestProgram("timed_calls"), scene}, settings};
}

// The program's own clock is read around the call, so it may be later only by the rate's error.
void CheckLength(double seconds, double least, double own) {
  CHECK(seconds >= least * 0.99);
  CHECK(seconds <= own * 1.01);
}

std::vector<double> TicksByPhase(const ProbedRun& run) {
  const Profile profile = run.profile();
  std::vector<double> ticks(profile.phases.size());
  for (const CallTotals& totals : profile.call_totals) {
    if (profile.probes[totals.probe].name == "tick") ticks[totals.phase] += totals.count;
  }
  return ticks;
}

TEST_CASE("Lengths agree with the program's own clock, and recursion counts once") {
  const ProbedRun run = Scene("lengths", {{"SAMPLER_TIME", "nap,descend"}});
  const Record& nap = run.Row("nap");
  CHECK(nap.Number("calls") == 201);
  CheckLength(nap.Number("total_s"), 0.26, run.Truth("nap"));
  CheckLength(nap.Number("min_s"), 0.001, nap.Number("median_s"));
  CheckLength(nap.Number("median_s"), 0.001, nap.Number("total_s") / 100);
  CheckLength(nap.Number("max_s"), 0.06, run.Truth("nap") - 0.2);
  CHECK(run.Count("descend") == 10001);
  CheckLength(run.Row("descend").Number("total_s"), 0.03, run.Truth("descend"));
  CHECK(SchemaErrors(run.file()).empty());

  std::map<std::string, int> kept;
  double previous_s = 0;
  bool kept_slowest = false;
  for (const Record& call : SamplerView({"calls", "--log", run.file()}).rows) {
    CHECK(std::exchange(previous_s, call.Number("time_s")) <= call.Number("time_s"));
    if (call.Text("name") != "nap") continue;
    ++kept[call.Text("kept_as")];
    CHECK(call.Number("tid") == run.result.pid);
    CHECK(call.Number("core") >= 0);
    CHECK_THAT(call.Text("stack"), HasText("main"));
    CHECK(call.Number("duration_s") >= 0.00099);
    kept_slowest |= call.Text("stack").find("slow_caller") != std::string::npos;
  }
  CHECK(kept_slowest);
  CHECK(kept["first"] == 10);
  CHECK((kept["sampled"] >= 10 && kept["sampled"] <= 20));
  CHECK((kept["slowest"] >= 1 && kept["slowest"] <= 5));
}

TEST_CASE("A call ends where an exception, longjmp, pthread_exit or exit leaves it") {
  const ProbedRun run = Scene("abrupt", {{"SAMPLER_TIME", "*_after_nap"}});
  for (const std::string name : {"throw_after_nap", "jump_after_nap", "end_thread_after_nap"}) {
    CAPTURE(name);
    CheckLength(run.Row(name).Number("total_s"), 0.005, run.Truth(name));
  }
  CHECK(run.Row("exit_after_nap").Number("total_s") >= 0.0049);
}

TEST_CASE("Calls that switch coroutines are timed, and those that never end are shown") {
  const ProbedRun run = Scene("coroutines", {{"SAMPLER_TIME", "yield"}});
  CHECK(run.Count("yield") == 30000);
  CHECK(run.Row("yield").Number("untimed") == 2);
}

TEST_CASE("Sampled stacks stay complete inside probed functions and the probes' own code") {
  const std::string setting = GENERATE("SAMPLER_COUNT", "SAMPLER_TIME");
  const Profile profile = Scene("hot", {{setting, "tick,tick_often,main"}}).profile();
  INFO(Outline(profile));
  CHECK(CpuSecondsUnder(profile, "main;tick_often") > 0.3);
  // Before main, a tick may fall in our own start, under a library's _init, which can't be unwound.
  const Nanoseconds main_ns = std::ranges::min(profile.calls, {}, &Call::time_ns).time_ns;
  REQUIRE(main_ns < profile.phases[0].end_ns / 2);
  CHECK(SecondsWhere(profile, [&](const SampleView& row) {
          return row.sample.time_ns >= main_ns && row.Under("[incomplete]");
        }) == 0);
  // The sample is spread over the whole run.
  const auto latest = std::ranges::max_element(profile.calls, {}, &Call::time_ns);
  CHECK(latest->time_ns > profile.phases[0].end_ns / 2);
}

TEST_CASE("SAMPLER_COLLECT_IN records a thread only inside the function") {
  const ProbedRun run =
      Scene("collect", {{"SAMPLER_COLLECT_IN", "solve"}, {"SAMPLER_COUNT", "tick"}});
  const Profile profile = run.profile();
  INFO(Outline(profile));
  CHECK(run.Count("solve") == 3);
  CHECK(run.Count("tick") == 6);
  CHECK(CpuSeconds(profile) == Approx(run.Truth("solve_cpu")).epsilon(0.05));
  CHECK(CpuSecondsUnder(profile, "solve") > 0.8 * CpuSeconds(profile));
  CHECK(SecondsWhere(profile, [](const SampleView&) { return true; }) ==
        Approx(run.Truth("solve_wall")).epsilon(0.1));
  CHECK(SecondsWhere(profile, [](const SampleView& row) {
          return row.blocked() && row.Under("solve");
        }) > 0.06);
  CHECK(SecondsWhere(profile, [](const SampleView& row) { return row.Under("outside"); }) == 0);
}

TEST_CASE("Snapshot triggers end a phase exactly at a call or a return") {
  const ProbedRun before =
      Scene("stages", {{"SAMPLER_SNAPSHOT_BEFORE", "stage"}, {"SAMPLER_COUNT", "tick"}});
  CHECK(TicksByPhase(before) == std::vector<double>{1, 11, 21});
  CHECK(before.files().size() == 3);
  const ProbedRun after =
      Scene("stages", {{"SAMPLER_SNAPSHOT_AFTER", "stage"}, {"SAMPLER_COUNT", "tick"}});
  CHECK(TicksByPhase(after) == std::vector<double>{11, 21, 1});
}

TEST_CASE("Calls during a pause don't count") {
  const ProbedRun run = Scene("stages", {{"SAMPLER_START", "paused"}, {"SAMPLER_TIME", "tick"}});
  CHECK(run.Count("tick") == 0);
  CHECK(run.profile().calls.empty());
}

TEST_CASE("Timing a function leaves alone a runtime that walks its own stacks") {
  const ProbedRun run({"node", "-e", "[1].map(() => console.log(typeof new Error('a').stack))"},
                      {{"SAMPLER_TIME", "Builtins_ArrayMap"}});
  CHECK(run.result.out == "string\n");
}

}  // namespace
}  // namespace sampler::test
