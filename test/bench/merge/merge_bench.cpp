// Usage: merge_bench [SAMPLER]
// Merges 125 to 1,000 profiles of one program, and prints how time and memory grow.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <random>

#include "base/units.h"
#include "support/product.h"
#include "support/synthetic.h"

namespace sampler::test {
namespace {

constexpr int kProfiles = 1000;
constexpr int kFewestProfiles = 125;
constexpr int kSamples = 750;  // Three seconds of one thread.
constexpr int kCallPaths = 400;
constexpr int kFunctions = 600;
constexpr int kDepth = 8;

Profile BaseProfile() {
  std::mt19937 random(1);
  std::vector<std::string> paths(kCallPaths, "main");
  for (std::string& path : paths) {
    for (int depth = 0; depth < kDepth; ++depth) {
      absl::StrAppend(&path, ";solver::Mesh<double>::Step", random() % kFunctions, "(Cell const&)");
    }
  }
  std::vector<std::string> lines(kSamples);
  for (std::string& line : lines) line = paths[random() % kCallPaths] + " 4ms";
  return MakeProfile(lines);
}

double Mib(std::int64_t kib) { return static_cast<double>(kib) * base::kKiB / base::kMiB; }

// What it would take to hold every input, before any result is made.
double MibToLoadAll(const std::vector<std::string>& files) {
  std::vector<Profile> all(files.size());
  std::ranges::transform(files, all.begin(), LoadProfile);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return Mib(usage.ru_maxrss);
}

int RunBenchmark(const std::string& sampler) {
  const TempFolder folder;
  Profile profile = BaseProfile();
  Arguments command = {sampler, "merge", "-o", "/dev/null"};
  double input_mib = 0;
  double first_cost = 0;
  absl::PrintF("profiles  input MiB  CPU s  s per profile, relative  peak MiB\n");
  for (int count = 1, next = kFewestProfiles; count <= kProfiles; ++count) {
    profile.processes[0].pid = count;
    command.push_back(SaveProfile(profile, folder, absl::StrCat(count, ".json")));
    input_mib += static_cast<double>(std::filesystem::file_size(command.back())) / base::kMiB;
    if (count != next) continue;
    next *= 2;
    const Result result = Run(command, {.timeout = std::chrono::minutes(10)});
    if (result.exit_code != 0) {
      absl::FPrintF(stderr, "%s", result.err);
      return 1;
    }
    const double cost = result.cpu_s / count;
    if (first_cost == 0) first_cost = cost;
    absl::PrintF("%8d  %9.1f  %5.2f  %23.2f  %8.1f\n", count, input_mib, result.cpu_s,
                 cost / first_cost, Mib(result.peak_memory_kib));
  }
  absl::PrintF("All of them loaded at once: %.1f MiB\n", MibToLoadAll(folder.Find("*.json")));
  return 0;
}

}  // namespace
}  // namespace sampler::test

int main(int argc, char** argv) {
  return sampler::test::RunBenchmark(argc > 1 ? argv[1] : sampler::test::SamplerPath());
}
