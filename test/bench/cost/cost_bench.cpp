// What profiling costs the host, beside gperftools, perf and uftrace.
//
//   cost_bench [ROUNDS [WORKLOAD...]]
//
// Each round runs a workload once under every profiler and once plain, in a rotating order. A
// profiler's cost is the median of its differences from the plain run of the same round, and the
// spread is their quartiles.
#include <algorithm>
#include <cstdio>
#include <functional>

#include "support/benchmark.h"
#include "workloads.h"

namespace sampler::test {
namespace {

constexpr std::size_t kDefaultRounds = 9;

struct Quartiles {
  double low, median, high;
};

Quartiles QuartilesOf(std::vector<double> values) {
  std::ranges::sort(values);
  const std::size_t last = values.size() - 1;
  return {values[last / 4], values[last / 2], values[last - last / 4]};
}

Quartiles Paired(const std::vector<double>& runs, const std::vector<double>& plain_runs,
                 const std::function<double(double, double)>& compare) {
  std::vector<double> results(runs.size());
  std::ranges::transform(runs, plain_runs, results.begin(), compare);
  return QuartilesOf(results);
}

void Compare(const Workload& workload, std::size_t rounds) {
  std::vector<Peer> peers = workload.peers;
  peers.insert(peers.begin(), Plain());
  std::vector<std::vector<double>> runs(peers.size());
  for (std::size_t round = 0; round < rounds; ++round) {
    for (std::size_t turn = 0; turn < peers.size(); ++turn) {
      const std::size_t peer = (round + turn) % peers.size();
      runs[peer].push_back(workload.measure(peers[peer], TempFolder().path()));
    }
  }

  const char* unit = workload.unit.c_str();
  const Quartiles plain = QuartilesOf(runs[0]);
  std::printf("%s: %s\n  %-12s %8.3f %-2s (%.3f to %.3f)\n", workload.name.c_str(),
              workload.description.c_str(), "plain", plain.median, unit, plain.low, plain.high);
  for (std::size_t peer = 1; peer < peers.size(); ++peer) {
    const Quartiles added = Paired(runs[peer], runs[0], std::minus());
    const Quartiles ratio = Paired(runs[peer], runs[0], std::divides());
    std::printf("  %-12s %+8.3f %-2s (%+.3f to %+.3f)   %.3fx plain (%.3f to %.3f)\n",
                peers[peer].name.c_str(), added.median, unit, added.low, added.high, ratio.median,
                ratio.low, ratio.high);
  }
  std::fflush(stdout);
}

void RunBenchmark(const Arguments& arguments) {
  const std::size_t rounds = arguments.empty() ? kDefaultRounds : std::stoul(arguments[0]);
  if (rounds == 0) throw std::runtime_error("there must be at least one round");
  std::vector<Workload> workloads = SmallJobs();
  std::ranges::move(RealPrograms(), std::back_inserter(workloads));
  for (const Workload& workload : workloads) {
    if (arguments.size() < 2 || std::ranges::count(arguments, workload.name) > 0) {
      Compare(workload, rounds);
    }
  }
}

}  // namespace
}  // namespace sampler::test

int main(int argc, char** argv) {
  return sampler::test::BenchmarkMain(argc, argv, sampler::test::RunBenchmark);
}
