// What a section's start and stop cost, with the library and without, beside two bare rdtsc reads.
#include <algorithm>
#include <array>
#include <sstream>

#include "support/benchmark.h"
#include "support/product.h"

namespace sampler::test {
namespace {

// In the order of section_loops.c.
constexpr std::array kLoops = {"two rdtsc", "pragma", "header", "header, 44-byte name"};

void PrintCosts(const char* title, const RunOptions& options) {
  std::istringstream output(MustRun({TestProgram("section_loops")}, options).out);
  std::vector<double> all_ns;
  for (double ns = 0; output >> ns;) all_ns.push_back(ns);

  std::printf("%s\n", title);
  for (std::size_t loop = 0; loop < kLoops.size(); ++loop) {
    std::vector<double> ns;
    std::vector<double> ratios;
    for (std::size_t round = 0; round < all_ns.size(); round += kLoops.size()) {
      ns.push_back(all_ns[round + loop]);
      ratios.push_back(all_ns[round + loop] / all_ns[round]);
    }
    std::ranges::sort(ns);
    std::ranges::sort(ratios);
    const std::size_t rounds = ns.size();
    std::printf("  %-22s %6.2f ns  %5.2f times two rdtsc (quartiles %.2f to %.2f)\n", kLoops[loop],
                ns[rounds / 2], ratios[rounds / 2], ratios[rounds / 4], ratios[rounds * 3 / 4]);
  }
}

void CompareCosts(const Arguments& /*arguments*/) {
  const TempFolder folder;
  PrintCosts("With the library (target: 1.5 times two rdtsc)",
             Preloaded({.folder = folder.path()}));
  PrintCosts("Without it (target: 2 ns)", {});
}

}  // namespace
}  // namespace sampler::test

int main(int argc, char** argv) {
  return sampler::test::BenchmarkMain(argc, argv, sampler::test::CompareCosts);
}
