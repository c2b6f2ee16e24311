// What following the critical path costs, how near it comes to programs' own account of theirs, and
// whether shortening a function gains what its share promises. Arguments pick among these parts.
#include <algorithm>
#include <chrono>
#include <cmath>

#include "e2e/path/path_run.h"
#include "support/benchmark.h"

namespace sampler::test {
namespace {

void PrintLockCosts() {
  constexpr int kRuns = 5;
  std::map<std::string, std::array<double, 2>> least_ns;
  for (int run = 0; run < 2 * kRuns; ++run) {
    const Recording recording({TestProgram("free_locks")},
                              run % 2 == 0 ? RunOptions() : WithPath());
    for (const auto& [lock, ns] : PrintedTruth(recording.result.out)) {
      double& least = least_ns[lock][run % 2];
      least = least == 0 ? ns : std::min(least, ns);
    }
  }
  std::printf("A free lock and its unlock (target: 3 ns more)\n");
  for (const auto& [lock, ns] : least_ns) {
    std::printf("  %-10s %5.1f ns off, %5.1f ns on: %+.1f ns\n", lock.c_str(), ns[0], ns[1],
                ns[1] - ns[0]);
  }
}

void PrintRealCost() {
  constexpr int kPairs = 15;
  const TempFolder folder;
  const std::string input = folder.path() + "/numbers";
  MustRun({"sh", "-c", "seq 4000000 > " + input});
  const auto seconds = [&](const RunOptions& options) {
    const auto start = std::chrono::steady_clock::now();
    const Recording run({"xz", "-kf", "-T2", "-1", "--block-size=64KiB", input}, options);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  std::vector<double> ratios(kPairs);
  for (double& ratio : ratios) ratio = seconds(WithPath()) / seconds({});
  std::ranges::sort(ratios);
  std::printf("xz -T2, on against off (target: 1.02): %.3f (quartiles %.3f to %.3f)\n",
              ratios[kPairs / 2], ratios[kPairs / 4], ratios[kPairs * 3 / 4]);
}

struct Shape {
  const char* program;
  const char* mechanism;
};
constexpr std::array<Shape, 3> kShapes = {
    {{"path_ping_pong", "mixed"}, {"path_lock_queue", "mutex"}, {"path_fork_join", "barrier"}}};

void PrintAccuracy() {
  std::printf("The worst function's error (target: 5 points), and the path over the wall time\n");
  for (const auto& [program, mechanism] : kShapes) {
    for (const char* unit : {"50", "200", "5000", "50000"}) {
      const Recording run({TestProgram(program), mechanism, unit, "4"}, WithPath());
      const PathShares shares(run);
      double worst = 0;
      for (const auto& [function, truth] : shares.truth) {
        worst = std::max(worst, std::abs(shares.found.at(function) - truth));
      }
      const Record summary = PathReport(run.file()).summary;
      std::printf("  %-16s %6s us  %4.1f points  %.4f\n", program, unit, worst,
                  summary.Number("total_s") / summary.Number("wall_s"));
    }
  }
}

void PrintGains() {
  std::printf("The gain from shortening a function by a fifth\n");
  for (const auto& [program, mechanism] : kShapes) {
    const Arguments command = {TestProgram(program), mechanism, "2000", "2"};
    const auto wall_s = [&](const std::string& faster) {
      return PrintedTruth(MustRun(command, {.env = {{"FASTER", faster}}}).out).at("wall");
    };
    const Recording run(command, WithPath());
    const View report = PathReport(run.file());
    const double before_s = wall_s("");
    for (const auto& [function, share] : PathShares(run).truth) {
      std::printf("  %-16s %-8s promised %4.1f%%, real %4.1f%%\n", program, function.c_str(),
                  100 * TotalSeconds(report, function) / report.summary.Number("total_s") / 5,
                  100 * (1 - wall_s(function) / before_s));
    }
  }
}

void RunParts(const Arguments& parts) {
  const auto is_wanted = [&](const char* part) {
    return parts.empty() || std::ranges::count(parts, part) > 0;
  };
  if (is_wanted("locks")) PrintLockCosts();
  if (is_wanted("real")) PrintRealCost();
  if (is_wanted("accuracy")) PrintAccuracy();
  if (is_wanted("gains")) PrintGains();
}

}  // namespace
}  // namespace sampler::test

int main(int argc, char** argv) {
  return sampler::test::BenchmarkMain(argc, argv, sampler::test::RunParts);
}
