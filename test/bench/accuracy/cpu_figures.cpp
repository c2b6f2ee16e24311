#include <cstdio>

#include "bench/cost/workloads.h"
#include "figures.h"
#include "support/inspect.h"
#include "support/product.h"

namespace sampler::test {
namespace {

constexpr double kEnoughSamples = 2500;

View ReportOn(const std::string& path) { return SamplerView({"report", path, "--top", "1"}); }

}  // namespace

void PrintSharesAndTotals() {
  const std::string cpu_seconds = "10.5";
  for (const Arguments& threads : {Arguments{"1", "1"}, {"8", "8"}, {"1000", "4"}}) {
    const Recording run({TestProgram("cpu_split"), threads[0], threads[1], cpu_seconds},
                        {.unprivileged = true});
    const Profile profile = run.profile();
    const double work_s = CpuSecondsUnder(profile, "work");
    std::printf("  %4s threads: 60/30/10 is %.1f/%.1f/%.1f; %.2f%% is [unsampled]\n",
                threads[0].c_str(), 100 * CpuSecondsUnder(profile, "sixty") / work_s,
                100 * CpuSecondsUnder(profile, "thirty") / work_s,
                100 * CpuSecondsUnder(profile, "ten") / work_s,
                ReportOn(run.file()).summary.Number("unsampled_pct"));
  }
}

void PrintLostSamples() {
  double samples = 0;
  double lost = 0;
  while (samples < kEnoughSamples) {
    const Record summary = ReportOn(Recording({TestProgram("cpu_kinds"), "deep"}).file()).summary;
    samples += summary.Number("samples");
    lost += summary.Number("lost_samples");
  }
  std::printf("  8 threads 1,000 frames deep: %.0f of %.0f samples lost\n", lost, samples + lost);
}

void PrintCompleteStacks() {
  for (const Workload& workload : RealPrograms()) {
    const TempFolder folder;
    Record summary;
    do {
      workload.measure(SamplerWithWaits(), folder.path());
      summary = ReportOn(folder.path()).summary;
    } while (summary.Number("samples") < kEnoughSamples);
    std::printf("  %-8s %.2f%% of %.0f stacks are complete; %.2f%% is [unsampled]\n",
                workload.name.c_str(), summary.Number("complete_stacks_pct"),
                summary.Number("samples"), summary.Number("unsampled_pct"));
  }
}

}  // namespace sampler::test
