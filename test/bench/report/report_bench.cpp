// Times `sampler report` beside google-pprof and perf on one run, and on very large profiles.
//
//   report_bench                           does everything in a temporary folder
//   report_bench prepare FOLDER            records for 30 s, and writes the large profiles
//   report_bench measure FOLDER [SAMPLER]  times the reports, with this or another build
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>

#include "analysis/profile/write.h"
#include "base/units.h"
#include "large_profile.h"
#include "support/product.h"
#include "support/value_of.h"

namespace sampler::test {
namespace {

constexpr std::int64_t kMillion = 1'000'000;
constexpr std::size_t kRepeats = 3;
constexpr std::chrono::minutes kPatience(10);
constexpr const char* kPython = "/usr/bin/python3";

Result MustRun(const Arguments& command, const std::string& folder) {
  // perf would fetch debug files from a server, and cache binaries in the home folder.
  Result result = Run(
      command,
      {.folder = folder, .env = {{"DEBUGINFOD_URLS", ""}, {"HOME", folder}}, .timeout = kPatience});
  if (result.exit_code != 0) throw std::runtime_error(command[0] + " failed:\n" + result.err);
  return result;
}

// All three profilers watch the same process, at the same rate.
void Prepare(const std::string& folder) {
  MustRun({"perf", "record", "-e", "cpu-clock:u", "-F", "250", "--call-graph", "dwarf", "-o",
           "perf.data", "--", "env", "LD_PRELOAD=" + LibraryPath() + " libprofiler.so",
           "SAMPLER_OUTPUT=run.json", "CPUPROFILE=run.prof", "CPUPROFILE_FREQUENCY=250", kPython,
           SourcePath("test/bench/report/workload.py")},
          folder);
  MustSucceed(WriteProfile(LargeProfile(kMillion), folder + "/million.json"));
  MustSucceed(WriteProfile(LargeProfile(10 * kMillion), folder + "/ten_million.json"));
}

struct Cost {
  double wall_s = 0;
  double cpu_s = 0;
  double memory_mb = 0;
  double file_mb = 0;
};

// Runs the commands in turn, and returns the median run of each. The last argument is the file.
std::vector<Cost> CostsOf(const std::vector<Arguments>& commands, const std::string& folder) {
  std::vector<std::vector<Cost>> runs(commands.size());
  for (std::size_t turn = 0; turn < kRepeats * commands.size(); ++turn) {
    const Arguments& command = commands[turn % commands.size()];
    const auto start = std::chrono::steady_clock::now();
    const Result result = MustRun(command, folder);
    const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
    const auto file_bytes = std::filesystem::file_size(folder + "/" + command.back());
    runs[turn % commands.size()].push_back(
        {.wall_s = wall.count(),
         .cpu_s = result.cpu_s,
         .memory_mb = static_cast<double>(result.peak_memory_kib * base::kKiB) / kMillion,
         .file_mb = static_cast<double>(file_bytes) / kMillion});
  }
  std::vector<Cost> medians;
  for (std::vector<Cost>& costs : runs) {
    std::ranges::sort(costs, {}, &Cost::wall_s);
    medians.push_back(costs[kRepeats / 2]);
  }
  return medians;
}

// Each line also has its ratios to the first.
void Compare(const std::vector<Arguments>& commands, const std::string& folder) {
  const std::vector<Cost> costs = CostsOf(commands, folder);
  for (std::size_t index = 0; index < costs.size(); ++index) {
    const auto& [wall_s, cpu_s, memory_mb, file_mb] = costs[index];
    std::printf("%-13s %-17s %7.3f s (%5.1fx) %7.3f s CPU (%5.1fx) %6.0f MB (%4.1fx)  ",
                std::filesystem::path(commands[index][0]).filename().c_str(),
                commands[index].back().c_str(), wall_s, wall_s / costs[0].wall_s, cpu_s,
                cpu_s / costs[0].cpu_s, memory_mb, memory_mb / costs[0].memory_mb);
    std::printf("file %7.2f MB (%5.1fx)\n", file_mb, file_mb / costs[0].file_mb);
  }
  std::printf("\n");
}

void Measure(const std::string& folder, const std::string& sampler) {
  Compare({{sampler, "report", "run.json"},
           {"google-pprof", "--text", kPython, "run.prof"},
           {"perf", "report", "--stdio", "-i", "perf.data"}},
          folder);
  Compare({{sampler, "report", "million.json"}, {sampler, "report", "ten_million.json"}}, folder);
}

int RunBenchmark(const Arguments& arguments) {
  if (arguments.size() == 1) {
    const TempFolder folder;
    // In a process of its own, since a child's peak memory starts at its parent's.
    MustRun({"/proc/self/exe", "prepare", folder.path()}, folder.path());
    Measure(folder.path(), SamplerPath());
  } else if (arguments.size() == 3 && arguments[1] == "prepare") {
    std::filesystem::create_directories(arguments[2]);
    Prepare(std::filesystem::absolute(arguments[2]));
  } else if (arguments.size() >= 3 && arguments[1] == "measure") {
    Measure(std::filesystem::absolute(arguments[2]),
            std::filesystem::absolute(arguments.size() > 3 ? arguments[3] : SamplerPath()));
  } else {
    std::fputs("usage: report_bench [prepare FOLDER | measure FOLDER [SAMPLER]]\n", stderr);
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace sampler::test

int main(int argc, char** argv) {
  try {
    return sampler::test::RunBenchmark({argv, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "report_bench: %s\n", error.what());
    return 1;
  }
}
