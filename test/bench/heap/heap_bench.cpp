// What the heap profile adds to malloc and to a real program, beside other heap profilers.
// Usage: heap_bench [ROUNDS [PROFILER...]]
#include <algorithm>
#include <vector>

#include "support/benchmark.h"
#include "support/product.h"

namespace sampler::test {
namespace {

constexpr int kUsualRounds = 15;

struct Setup {
  std::string name;
  std::string baseline;  // The setup that it is compared with.
  std::map<std::string, std::string> env;
  Arguments launcher;
  bool is_slow = false;  // It gets one round of Python, and none of the loop.
};

std::vector<Setup> AllSetups() {
  const std::string library = LibraryPath();
  const std::string jemalloc = "libjemalloc.so.2";
  const std::string tcmalloc = "libtcmalloc.so.4";
  return {
      {"glibc"},
      {"heap-off", "glibc", {{"LD_PRELOAD", library}}},
      {"heap-on", "glibc", {{"LD_PRELOAD", library}, {"SAMPLER_HEAP", "1"}}},
      {"jemalloc", "", {{"LD_PRELOAD", jemalloc}}},
      {"heap-on-jemalloc",
       "jemalloc",
       {{"LD_PRELOAD", library + ":" + jemalloc}, {"SAMPLER_HEAP", "1"}}},
      {"jemalloc-prof", "jemalloc", {{"LD_PRELOAD", jemalloc}, {"MALLOC_CONF", "prof:true"}}},
      {"tcmalloc", "", {{"LD_PRELOAD", tcmalloc}}},
      {"gperftools", "tcmalloc", {{"LD_PRELOAD", tcmalloc}, {"HEAPPROFILE", "heap"}}, {}, true},
      {"heaptrack", "glibc", {}, {"heaptrack"}, true},
      {"heap-exact", "glibc", {{"LD_PRELOAD", library}, {"SAMPLER_HEAP_EVERY", "1"}}, {}, true},
  };
}

Result RunUnder(const Setup& setup, const Arguments& program) {
  const TempFolder folder;
  Arguments command = setup.launcher;
  command.insert(command.end(), program.begin(), program.end());
  RunOptions options{.folder = folder.path(), .env = setup.env};
  options.timeout = std::chrono::minutes(10);
  options.env["PYTHONMALLOC"] = "malloc";
  return MustRun(command, options);
}

// The median and the quartiles.
std::string Spread(std::vector<double> values) {
  if (values.empty()) return "";
  std::ranges::sort(values);
  const auto at = [&](std::size_t quarters) { return values[(values.size() - 1) * quarters / 4]; };
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), "%.3f (%.3f to %.3f)", at(2), at(1), at(3));
  return text.data();
}

void Compare(const Arguments& arguments) {
  const int rounds = arguments.empty() ? kUsualRounds : std::stoi(arguments[0]);
  std::vector<Setup> setups = AllSetups();
  std::erase_if(setups, [&](const Setup& setup) {
    return arguments.size() > 1 && std::ranges::count(arguments, setup.name) == 0;
  });
  const Arguments python = {"/usr/bin/python3", SourcePath("test/bench/heap/objects.py")};
  std::map<std::string, std::vector<double>> pair_ns;
  std::map<std::string, std::vector<double>> cpu_s;
  for (int round = 0; round < rounds; ++round) {
    for (const Setup& setup : setups) {
      if (setup.is_slow && round > 0) continue;
      if (!setup.is_slow) {
        pair_ns[setup.name].push_back(std::stod(RunUnder(setup, {TestProgram("malloc_loop")}).out));
      }
      cpu_s[setup.name].push_back(RunUnder(setup, python).cpu_s);
    }
    std::ranges::reverse(setups);
  }

  std::printf("%-18s %-10s %-28s %s\n", "", "beside", "ns added to malloc and free",
              "CPU time of Python, as a ratio");
  for (const Setup& setup : AllSetups()) {
    if (!cpu_s.contains(setup.name) || !cpu_s.contains(setup.baseline)) continue;
    std::vector<double> added_ns = pair_ns[setup.name];
    std::vector<double> ratios = cpu_s[setup.name];
    for (std::size_t i = 0; i < added_ns.size(); ++i) added_ns[i] -= pair_ns[setup.baseline][i];
    for (std::size_t i = 0; i < ratios.size(); ++i) ratios[i] /= cpu_s[setup.baseline][i];
    std::printf("%-18s %-10s %-28s %s\n", setup.name.c_str(), setup.baseline.c_str(),
                Spread(added_ns).c_str(), Spread(ratios).c_str());
  }
}

}  // namespace
}  // namespace sampler::test

int main(int argc, char** argv) {
  return sampler::test::BenchmarkMain(argc, argv, sampler::test::Compare);
}
