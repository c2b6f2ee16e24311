#include <algorithm>

#include "base/units.h"
#include "support/catch.h"
#include "support/inspect.h"
#include "support/product.h"
#include "support/tolerance.h"

namespace sampler::test {
namespace {

double SampleCount(const Profile& profile) {
  double count = 0;
  for (const Sample& sample : profile.samples) {
    if (sample.state == ThreadState::kRunning) count += sample.count;
  }
  return count;
}

// Each function's share of the time that the program measured.
void CheckShares(const Recording& run) {
  const Profile profile = run.profile();
  INFO(Outline(profile));
  const std::map<std::string, double> truth = PrintedTruth(run.result.out);
  REQUIRE(truth.size() >= 2);
  double true_total = 0;
  double total = 0;
  for (const auto& [function, seconds] : truth) {
    true_total += seconds;
    total += CpuSecondsUnder(profile, function);
  }
  for (const auto& [function, seconds] : truth) {
    CAPTURE(function);
    const double percent = 100 * seconds / true_total;
    CHECK(100 * CpuSecondsUnder(profile, function) / total ==
          Approx(percent).margin(TolerancePoints(3, SampleCount(profile), percent)));
  }
  CHECK(total > 0.85 * true_total);
}

// The kernel's figure has the profiler's own thread in it.
void CheckTotal(const Recording& run) {
  const Profile profile = run.profile();
  CHECK(CpuSeconds(profile) + OwnCpuSeconds(profile) == Approx(run.result.cpu_s).epsilon(0.02));
}

bool MayUsePerf(const Profile& profile) { return !HasNote(profile, "no-task-clock"); }

TEST_CASE("A known split and the kernel's total are reported") {
  const Arguments shape =
      GENERATE(Arguments{"1", "1", "1.5"}, Arguments{"8", "8", "2"}, Arguments{"1000", "4", "2.5"});
  CAPTURE(shape);
  const Recording run({TestProgram("cpu_split"), shape[0], shape[1], shape[2]},
                      {.unprivileged = true});
  CheckShares(run);
  CheckTotal(run);
  CHECK(SchemaErrors(run.file()).empty());
}

TEST_CASE("Long system calls and short bursts get their share") {
  const std::string kind = GENERATE("system", "bursts");
  const std::string hz = GENERATE("", "2000");
  CAPTURE(kind, hz);
  const Recording run({TestProgram("cpu_kinds"), kind, "0.6"},
                      {.env = {{"SAMPLER_HZ", hz}}, .unprivileged = true});
  // The timer samples the kernel's time at any rate, so it sets the error.
  const Profile profile = run.profile();
  INFO(Outline(profile));
  const double true_s = PrintedTruth(run.result.out).at("in_user_mode");
  CHECK(100 * CpuSecondsUnder(profile, "in_user_mode") / run.result.cpu_s ==
        Approx(100 * true_s / run.result.cpu_s).margin(TolerancePoints(3, 300)));
  CHECK(CpuSecondsUnder(profile, kind == "system" ? "in_long_system_calls" : "in_bursts") > 0.4);
  CheckTotal(run);
}

TEST_CASE("Time that no sample could see is shown as unsampled") {
  const Recording run({TestProgram("cpu_kinds"), "blocked", "0.3"});
  const Profile profile = run.profile();
  INFO(Outline(profile));
  CHECK(CpuSecondsUnder(profile, "[unsampled]") ==
        Approx(PrintedTruth(run.result.out).at("unseen")).margin(0.05));
  CHECK(CpuSecondsUnder(profile, "in_user_mode") == Approx(0.3).margin(0.05));
  CheckTotal(run);
}

TEST_CASE("A few small threads each keep their own CPU time") {
  const Recording run({TestProgram("cpu_kinds"), "small"});
  const Profile profile = run.profile();
  INFO(Outline(profile));
  REQUIRE(profile.thread_totals.size() == 2);
  for (const ThreadTotals& totals : profile.thread_totals) {
    const double sampled_s = SecondsWhere(profile, [&](const SampleView& s) {
      return s.running() && s.sample.thread == totals.thread;
    });
    const auto kernel_ns = static_cast<double>(totals.user_ns + totals.system_ns);
    CHECK(sampled_s == Approx(kernel_ns / base::kNsPerSecond).margin(1e-6));
  }
}

TEST_CASE("Eight busy threads, 1,000 ever-changing frames deep, keep their samples") {
  const std::string mode = GENERATE("wall", "cpu");
  // Nearly every frame of every sample is a new call path.
  const Recording run({TestProgram("cpu_kinds"), "deep"},
                      {.env = {{"SAMPLER_MODE", mode}, {"SAMPLER_MEMORY", "256M"}}});
  const Profile profile = run.profile();
  // The benchmark holds this to 0.1% on a quiet machine.
  CHECK(static_cast<double>(profile.phases.at(0).lost_samples) < 0.02 * SampleCount(profile));
  CHECK(SampleCount(profile) > 100);
  const double whole_s = SecondsWhere(profile, [](const SampleView& s) {
    return s.running() && s.complete() && std::count(s.path.begin(), s.path.end(), ';') > 1000;
  });
  CHECK(whole_s > 0.8 * CpuSeconds(profile));
}

TEST_CASE("The rate follows SAMPLER_HZ, and the profile records it") {
  const int hz = GENERATE(50, 2000);
  const Recording run({TestProgram("cpu_kinds"), "plain", "0.6"},
                      {.env = {{"SAMPLER_HZ", std::to_string(hz)}}, .unprivileged = true});
  const Profile profile = run.profile();
  const Process& process = profile.processes.at(0);
  CHECK(process.requested_hz == hz);
  CHECK(process.rate_hz == Approx(SampleCount(profile) / CpuSeconds(profile)).margin(0.1));
  if (MayUsePerf(profile)) {
    CHECK(process.rate_hz == Approx(hz).epsilon(0.25));
    CHECK(process.engine == (hz == 50 ? "cpu-timer" : "perf-task-clock"));
  } else {
    CHECK(process.rate_hz > 75);
  }
}

TEST_CASE("A pinned thread's time is on its cores") {
  const Recording run({TestProgram("cpu_kinds"), "cores"});
  const View cores = SamplerView({"cores", run.file()});
  for (const auto& [core, seconds] : PrintedTruth(run.result.out)) {
    CHECK(cores.Find("core", core).Number("cpu_s") == Approx(seconds).epsilon(0.05).margin(0.04));
  }
}

TEST_CASE("Threads that glibc starts are in the profile") {
  const Recording run({TestProgram("cpu_kinds"), "others"});
  REQUIRE(run.result.exit_code == 0);
  const Profile profile = run.profile();
  INFO(Outline(profile));
  for (const auto& [function, seconds] : PrintedTruth(run.result.out)) {
    CHECK(CpuSecondsUnder(profile, function + ";in_user_mode") == Approx(seconds).margin(0.03));
  }
  // The timer's helper thread runs none of the host's code.
  CHECK(SecondsWhere(profile, [](const SampleView& s) {
          return s.reason == "rt_sigtimedwait" && s.complete();
        }) > 0.2);
}

TEST_CASE("Faults, switches and counters are the kernel's") {
  const Recording run({TestProgram("cpu_kinds"), "faults"},
                      {.env = {{"SAMPLER_COUNTERS", "page-faults, Cycles"}}, .unprivileged = true});
  const std::map<std::string, double> truth = PrintedTruth(run.result.out);
  const Profile profile = run.profile();
  const auto totals = std::find_if(
      profile.thread_totals.begin(), profile.thread_totals.end(),
      [&](const ThreadTotals& each) { return profile.threads[each.thread].name == "toucher"; });
  REQUIRE(totals != profile.thread_totals.end());
  CHECK(static_cast<double>(totals->minor_faults) == Approx(truth.at("faults")).margin(50));
  CHECK(static_cast<double>(totals->voluntary_switches) == Approx(truth.at("switches")).margin(5));

  const std::vector<Counter>& counters = profile.processes.at(0).counters;
  REQUIRE(counters.size() == 2);
  for (const Counter& counter : counters) {
    CHECK(totals->counters.contains(counter.name) == counter.supported);
    CHECK((counter.supported || !counter.reason.empty()));
  }
  if (counters[0].supported) {
    CHECK(static_cast<double>(totals->counters.at("page-faults")) ==
          Approx(truth.at("faults")).margin(50));
  }
}

TEST_CASE("Scarce timers move to the threads that are busy") {
  // The limit counts all of a user's processes, and a new user namespace has none.
  if (Run({"unshare", "--user", "true"}).exit_code != 0) {
    return Skip("No user namespaces here");
  }
  const Recording run(
      {"unshare", "--user", "prlimit", "--sigpending=4", TestProgram("cpu_kinds"), "turns"});
  const Profile profile = run.profile();
  INFO(Outline(profile));
  CHECK(HasNote(profile, "timer-limit"));
  CHECK(CpuSecondsUnder(profile, "in_user_mode") > 0.7);
}

}  // namespace
}  // namespace sampler::test
