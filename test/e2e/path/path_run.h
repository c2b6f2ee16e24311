// Records a program with the critical path, and sets that beside the program's own account of it.
#pragma once

#include <map>
#include <string>

#include "support/inspect.h"
#include "support/product.h"

namespace sampler::test {

inline RunOptions WithPath(RunOptions options = {}) {
  options.env.emplace("SAMPLER_CRITICAL_PATH", "1");
  return options;
}

inline View PathReport(const std::string& file, Arguments flags = {}) {
  flags.insert(flags.begin(), {"report", file, "--measure", "critical"});
  return SamplerView(flags);
}

inline double TotalSeconds(const View& report, const std::string& function) {
  return report.Has("name", function) ? report.Find("name", function).Number("total_s") : 0;
}

// In percent of the time of the functions that the program names.
struct PathShares {
  std::map<std::string, double> found;
  std::map<std::string, double> truth;
  double samples = 0;

  explicit PathShares(const Recording& run) : truth(PrintedTruth(run.result.out)) {
    // The program counts no wait for a core.
    const View report = PathReport(run.file(), {"--state", "running,blocked"});
    samples = report.summary.Number("samples");
    truth.erase("wall");
    for (const auto& [function, seconds] : truth) found[function] = TotalSeconds(report, function);
    for (auto* shares : {&found, &truth}) {
      double sum = 0;
      for (const auto& [function, seconds] : *shares) sum += seconds;
      for (auto& [function, share] : *shares) share *= 100 / sum;
    }
  }
};

}  // namespace sampler::test
