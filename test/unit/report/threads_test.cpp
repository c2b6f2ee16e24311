#include "analysis/measure/thread_time.h"
#include "rendered.h"

namespace sampler::test {
namespace {

Profile TwoThreadsInTwoPhases() {
  Profile profile = MakeProfile({
      "main;load 100ms core=0",
      "main;solve 300ms core=1 phase=2:solving",
      "main;solve 50ms state=ready phase=2",
      "work 200ms core=1 thread=helper phase=2",
      "work 500ms wait=sleep thread=helper phase=2",
      "[unsampled] 10ms thread=helper phase=2",
  });
  for (ThreadTotals& totals : profile.thread_totals) {
    totals.voluntary_switches = 2;
    totals.involuntary_switches = 1;
    totals.counters = {{"page-faults", 5}};
  }
  profile.processes[0].counters = {{"page-faults", true}, {"cycles", false, "no such event"}};
  profile.phases[0].peak_memory_bytes = 1000;
  profile.phases[1].peak_memory_bytes = 3000;
  return profile;
}

TEST_CASE("threads sums each thread over the phases") {
  const View threads = AsJson(ThreadsSheet(TwoThreadsInTwoPhases(), kCpuTime));
  const Record& main = threads.rows.at(0);
  CHECK(main.Number("tid") == 100);
  CHECK(main.Number("wall_s") == Approx(0.45));
  CHECK(main.Number("cpu_s") == Approx(0.4));
  CHECK(main.Number("ready_s") == Approx(0.05));
  CHECK(main.Number("switches") == 6);
  CHECK(main.Number("page-faults") == 10);
  CHECK(threads.Find("name", "helper").Number("blocked_s") == Approx(0.5));
  CHECK(AsJson(ThreadsSheet(TwoThreadsInTwoPhases(), kWallTime)).rows[0].Text("name") == "helper");
}

TEST_CASE("CPU time of no known thread gets a row only when it matters") {
  const auto with_other = [](const std::string& time) {
    Profile profile = MakeProfile({"main 1s", "[unsampled] " + time + " thread=other"});
    profile.threads[1].tid = profile.threads[1].count = 0;
    return AsJson(ThreadsSheet(profile, kCpuTime));
  };
  CHECK(with_other("2ms").rows.size() == 1);
  CHECK(with_other("2ms").summary.Number("other_cpu_s") == Approx(0.002));
  CHECK(with_other("20ms").rows.size() == 2);
}

TEST_CASE("cores has a row for each thread on each core, and a matrix as text") {
  const Profile profile = TwoThreadsInTwoPhases();
  CHECK(RenderCsv(CoresSheet(profile, kCpuTime)) ==
        "tid,name,core,cpu_s\n100,main,1,0.3\n101,helper,1,0.2\n100,main,0,0.1\n");
  CHECK(AsText(CoresSheet(profile, kCpuTime)) ==
        "tid  name           cpu  core 0  core 1  unknown\n"
        "     all threads  610ms   100ms   500ms   10.0ms\n"
        "100  main         400ms   100ms   300ms        -\n"
        "101  helper       210ms       -   200ms   10.0ms\n");
}

TEST_CASE("The matrix of a machine with many cores keeps to the width") {
  std::vector<std::string> lines;
  for (int core = 0; core < 128; ++core) lines.push_back("main 4ms core=" + std::to_string(core));
  const Profile profile = MakeProfile(lines);
  const std::string text = AsText(CoresSheet(profile, kCpuTime));
  CHECK(text.find('\n') <= TextStyle::kDefaultWidth);
  CHECK_THAT(text, HasText("others"));
}

TEST_CASE("stat tells the run and each phase, and which counters the machine lacks") {
  const View stat = AsJson(StatSheet(TwoThreadsInTwoPhases()));
  CHECK(stat.summary.Number("cpus_used") == Approx(0.61 / 0.81));
  CHECK(stat.summary.Number("context_switches") == 9);
  CHECK(stat.summary.Number("peak_memory_bytes") == 3000);
  CHECK(stat.summary.Number("page-faults") == 15);
  CHECK_FALSE(stat.summary.Has("cycles"));
  CHECK(stat.Find("name", "solving").Number("cpu_s") == Approx(0.51));
  CHECK_THAT(AsText(StatSheet(TwoThreadsInTwoPhases())), HasText("not supported  cycles"));
}

TEST_CASE("phases names each phase's top function") {
  const View phases = AsJson(PhasesSheet(TwoThreadsInTwoPhases(), kCpuTime));
  CHECK(phases.Find("phase", "1").Text("top_function") == "load");
  CHECK(phases.Find("phase", "2").Text("top_function") == "solve");
  CHECK(phases.Find("phase", "2").Number("start_s") == Approx(0.1));
  CHECK(phases.Sum("cpu_s") == Approx(phases.summary.Number("cpu_s")));
}

}  // namespace
}  // namespace sampler::test
