#include <cmath>
#include <cstdio>

#include "figures.h"
#include "support/inspect.h"
#include "support/product.h"

namespace sampler::test {

void PrintWaits() {
  std::printf("  error of each wait under its call path, in points of its thread's life\n");
  for (const char* build : {"waiters_o2", "waiters_o0", "waiters_fp", "waiters_clang_o0"}) {
    const Recording run({TestProgram(build), "25"}, {.unprivileged = true});
    const Profile profile = run.profile();
    std::map<std::string, double> truth = PrintedTruth(run.result.out);
    const double life_s = truth.extract("life").mapped();
    std::printf("  %-16s", build);
    for (const auto& wait : truth) {
      const double seconds = SecondsWhere(profile, [&](const SampleView& s) {
        return s.blocked() && s.complete() && s.Under("run_waiter;timed;" + wait.first);
      });
      std::printf(" %s %+.1f", wait.first.c_str(), 100 * (seconds - wait.second) / life_s);
    }
    std::printf("\n");
  }
}

void PrintThreadStates() {
  const Recording run({"taskset", "-c", "0,1", TestProgram("wait_kinds"), "compete"});
  const std::map<std::string, double> truth = PrintedTruth(run.result.out);
  std::map<std::string, double> worst;
  for (const Record& thread : SamplerView({"threads", run.file()}).rows) {
    const std::string& name = thread.Text("name");
    if (!truth.contains(name + ".life")) continue;
    const double life_s = truth.at(name + ".life");
    const double running_s = truth.at(name + ".running");
    const double blocked_s = truth.at(name + ".blocked");
    for (const auto& [column, seconds] : {std::pair{"cpu_s", running_s},
                                          {"blocked_s", blocked_s},
                                          {"ready_s", life_s - running_s - blocked_s}}) {
      const double points = 100 * std::abs(thread.Number(column) - seconds) / life_s;
      worst[column] = std::max(worst[column], points);
    }
  }
  std::printf(
      "  8 threads on 2 cores, worst thread: running %.1f, ready %.1f, blocked %.1f points\n",
      worst["cpu_s"], worst["ready_s"], worst["blocked_s"]);

  const Recording pinned({TestProgram("cpu_kinds"), "cores"});
  const View cores = SamplerView({"cores", pinned.file()});
  for (const auto& [core, seconds] : PrintedTruth(pinned.result.out)) {
    std::printf("  a pinned thread's time on core %s: %+.1f%%\n", core.c_str(),
                100 * (cores.Find("core", core).Number("cpu_s") / seconds - 1));
  }
}

void PrintHolders() {
  const Recording run({TestProgram("lock_holders"), "long"}, {.unprivileged = true});
  const View locks = SamplerView({"locks", run.file()});
  std::printf("  holds of 20 ms: the holder's function is named for %.1f%% of the time waited\n",
              100 * SecondsHeldIn(locks, "main;hold_") / locks.Sum("wait_s"));
}

void PrintInterruptions() {
  for (const Arguments& kind :
       {Arguments{"plain", "100000"}, {"stop", "5000"}, {"child", "5000"}, {"mask", "5000"}}) {
    const Recording run({TestProgram("undisturbed"), kind[0], kind[1]});
    const std::map<std::string, double> truth = PrintedTruth(run.result.out);
    std::printf("  %-5s %6s waits: %.0f interrupted, %.0f ended early\n", kind[0].c_str(),
                kind[1].c_str(), truth.at("interrupted"), truth.at("early"));
  }
}

void PrintCostOfIdleThreads() {
  const Profile profile = Recording({TestProgram("cost_loops"), "idle"}).profile();
  const Phase& steady = profile.phases.at(1);
  const double steady_s = static_cast<double>(steady.sampler_cpu_ns) / 1e9;
  std::printf(
      "  1,000 idle threads cost the collector %.2f%% of a core, and %.0f ms at start and exit\n",
      100 * steady_s / (static_cast<double>(steady.wall_ns) / 1e9),
      1000 * (OwnCpuSeconds(profile) - steady_s));
}

}  // namespace sampler::test
