// Usage: soak_bench [CAP_MIB [SECONDS...]]
// The library's memory while call paths, threads and phases keep coming, at 20,000 Hz on two cores.
#include <absl/strings/str_format.h>

#include "base/units.h"
#include "support/benchmark.h"
#include "support/inspect.h"
#include "support/product.h"

namespace sampler::test {
namespace {

// Its row alone. The frames of these, nearly all new, would take several times as much again.
constexpr double kBytesPerSample = 56;

Arguments Churn(const std::string& seconds) { return {TestProgram("churn"), seconds, "2", "0"}; }

void Soak(const Arguments& arguments) {
  const std::string cap = arguments.empty() ? "16" : arguments[0];
  Arguments lengths = {"1", "30", "300"};
  if (arguments.size() > 1) lengths.assign(arguments.begin() + 1, arguments.end());
  const double plain_mib = PrintedTruth(MustRun(Churn("1")).out).at("peak_mib");

  absl::PrintF("SAMPLER_MEMORY=%sM\n%8s %10s %12s %10s %20s\n", cap, "seconds", "samples",
               "caps' worth", "added MiB", "CPU against kernel");
  for (const std::string& seconds : lengths) {
    const Recording run(Churn(seconds),
                        {.env = {{"SAMPLER_MEMORY", cap + "M"}, {"SAMPLER_HZ", "20000"}},
                         .timeout = std::chrono::seconds(std::stoi(seconds) + 60)});
    const std::map<std::string, double> truth = PrintedTruth(run.result.out);
    const Profile profile = run.profile();
    const double samples = SamplerView({"report", run.file()}).summary.Number("samples");
    absl::PrintF("%8s %10.0f %12.1f %10.1f %+19.3f%%\n", seconds, samples,
                 samples * kBytesPerSample / (std::stod(cap) * base::kMiB),
                 truth.at("peak_mib") - plain_mib,
                 100 * ((CpuSeconds(profile) + OwnCpuSeconds(profile)) / truth.at("cpu") - 1));
  }
}

}  // namespace
}  // namespace sampler::test

int main(int argc, char** argv) {
  return sampler::test::BenchmarkMain(argc, argv, sampler::test::Soak);
}
