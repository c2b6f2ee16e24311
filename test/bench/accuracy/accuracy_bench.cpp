// How true the profiles are.
//
//   accuracy_bench [PART...]
#include <algorithm>

#include "figures.h"
#include "support/benchmark.h"

namespace sampler::test {
namespace {

void RunParts(const Arguments& wanted) {
  const std::vector<std::pair<std::string, void (*)()>> parts = {
      {"shares", PrintSharesAndTotals}, {"lost", PrintLostSamples},
      {"stacks", PrintCompleteStacks},  {"waits", PrintWaits},
      {"states", PrintThreadStates},    {"holders", PrintHolders},
      {"eintr", PrintInterruptions},    {"idle", PrintCostOfIdleThreads},
      {"gdb", PrintAgreementWithGdb}};
  for (const auto& [name, print] : parts) {
    if (!wanted.empty() && std::ranges::count(wanted, name) == 0) continue;
    std::printf("%s:\n", name.c_str());
    print();
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace sampler::test

int main(int argc, char** argv) {
  return sampler::test::BenchmarkMain(argc, argv, sampler::test::RunParts);
}
