// Runs the programs of test/hosts under the library. None may notice, and all must be sampled.
#include <sched.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <set>

#include "base/units.h"
#include "support/catch.h"
#include "support/inspect.h"
#include "support/product.h"

namespace sampler::test {
namespace {

constexpr int kSkipStatus = 77;
constexpr double kLeastShare = 0.95;
constexpr int kMostRuns = 8;

std::set<std::string> AllHosts() {
  std::set<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(SourcePath("test/hosts"))) {
    const std::string name = file.path().stem();
    const bool is_source = file.path().extension() == ".c" || file.path().extension() == ".cpp";
    if (is_source && !name.ends_with("_library")) names.insert(name);
  }
  return names;
}

// Their user time includes a program with an empty environment, or shells that end before a tick.
bool RunsUnprofiledCode(const std::string& host) {
  return host == "exec_busy" || host == "spawn_children";
}

// What the profiles of one or more runs hold.
struct Coverage {
  double user_s = 0;  // By the kernel, so with the children that left no profile.
  double sampled_s = 0;
  double unsampled_s = 0;
  std::int64_t samples = 0;
  bool names_a_limit = false;
  bool was_skipped = false;

  void Add(const Profile& profile) {
    // Most of such a shell's life is the loader's, before there is a library to sample it.
    if (profile.processes[0].program == "sh") return;
    names_a_limit |= HasNote(profile, "timer-limit") || HasNote(profile, "thread-limit");
    for (const Sample& sample : profile.samples) {
      if (sample.state != ThreadState::kRunning) continue;
      const double seconds = static_cast<double>(sample.duration_ns) / base::kNsPerSecond;
      (sample.count > 0 ? sampled_s : unsampled_s) += seconds;
      samples += sample.count;
    }
  }

  // Errs low: all unsampled time counts as the host's own, though most is the kernel's work to
  // start and end its threads and programs.
  double share_of_cpu() const { return sampled_s / (sampled_s + unsampled_s); }
  double share_of_user_time() const { return std::min(sampled_s / user_s, 1.0); }

  bool falls_short(const std::string& host) const {
    if (names_a_limit || was_skipped) return false;
    return (RunsUnprofiledCode(host) ? share_of_cpu() : share_of_user_time()) < kLeastShare;
  }
};

// Returns whether the host noticed nothing.
bool RunHost(const std::string& name, const std::string& hz, Coverage& coverage,
             RunOptions options = {}) {
  if (!hz.empty()) options.env["SAMPLER_HZ"] = hz;
  const Recording run({TestProgram("host_" + name)}, options);
  CAPTURE(run.result.out, run.result.err, run.result.signal, run.result.exit_code);
  if (run.result.exit_code == kSkipStatus) {
    Skip(name + ": " + run.result.out);
    coverage.was_skipped = true;
    return false;
  }
  // There the library says, in one line, just what this host finds.
  const bool kernel_is_old = run.result.err.starts_with("sampler: Before Linux");
  if (kernel_is_old && name == "big_pipe_write") {
    Skip(name + ": " + run.result.err);
    coverage.was_skipped = true;
    return false;
  }
  const bool is_silent = std::ranges::count(run.result.err, '\n') == (kernel_is_old ? 1 : 0) &&
                         (kernel_is_old || run.result.err.empty());
  const bool passed = run.result.out == "ok\n" && is_silent && run.result.exit_code == 0;
  CHECK(passed);
  CHECK(run.folder.Find(".sampler-*").empty());
  coverage.user_s += run.result.user_s;
  for (const std::string& file : run.files()) coverage.Add(LoadProfile(file));
  return passed;
}

// Keeps this process and its children to its first few cores, for a scope.
class CoreLimit {
 public:
  explicit CoreLimit(int cores) {
    sched_getaffinity(0, sizeof before_, &before_);
    cpu_set_t few = before_;
    for (int core = CPU_SETSIZE - 1; CPU_COUNT(&few) > cores; --core) CPU_CLR(core, &few);
    sched_setaffinity(0, sizeof few, &few);
  }
  CoreLimit(const CoreLimit&) = delete;
  CoreLimit& operator=(const CoreLimit&) = delete;
  ~CoreLimit() { sched_setaffinity(0, sizeof before_, &before_); }

 private:
  cpu_set_t before_{};
};

TEST_CASE("No host notices the library, and each is sampled") {
  for (const std::string& name : AllHosts()) {
    DYNAMIC_SECTION(name) {
      Coverage coverage;
      RunHost(name, "", coverage);
      // One run has few samples, and the kernel only estimates its user time.
      for (int runs = 1; runs < kMostRuns && coverage.falls_short(name); ++runs) {
        RunHost(name, "", coverage);
      }
      CAPTURE(coverage.share_of_user_time(), coverage.share_of_cpu());
      CHECK((coverage.was_skipped || coverage.samples > 0));
      CHECK(!coverage.falls_short(name));
    }
  }
}

// For an emulator, where starting a program takes many ticks that nothing can sample.
TEST_CASE("No host notices the library", "[.emulated]") {
  for (const std::string& name : AllHosts()) {
    DYNAMIC_SECTION(name) {
      Coverage coverage;
      RunHost(name, "", coverage);
      CHECK((coverage.was_skipped || coverage.names_a_limit || coverage.samples > 0));
    }
  }
}

TEST_CASE("Under user-mode QEMU the library steps aside, and says so") {
  const std::string qemu = "qemu-" SAMPLER_CPU;
  if (Run({"sh", "-c", "command -v " + qemu}).exit_code != 0) return Skip("Needs " + qemu);
  const TempFolder folder;
  // Not a host that forks with threads: QEMU 7.2 can't run that even alone.
  const Result result =
      Run({qemu, "-E", "LD_PRELOAD=" + LibraryPath(), TestProgram("host_malloc_storm")},
          {.folder = folder.path()});
  CHECK(result.out == "ok\n");
  CHECK_THAT(result.err, HasText("not profiling: this is user-mode QEMU"));
  CHECK(folder.Find("*.json").empty());
}

TEST_CASE("No host notices that the critical path is followed", "[.path]") {
  for (const std::string& name : AllHosts()) {
    DYNAMIC_SECTION(name) {
      Coverage coverage;
      RunHost(name, "", coverage, {.env = {{"SAMPLER_CRITICAL_PATH", "1"}}});
    }
  }
}

// Those that allocate, map or fork at awkward moments. test/hosts/matrix can run all this way.
TEST_CASE("No host notices the heap profile") {
  const std::string name = GENERATE(
      "bare_children", "coroutines", "dlopen_loop", "early_constructor", "exception_storm",
      "fork_in_handler", "fork_threaded", "garbage_collector", "late_cxx_plugin", "malloc_storm",
      "seccomp_errors", "short_threads", "starting_allocator", "tiny_stacks");
  CAPTURE(name);
  Coverage coverage;
  RunHost(name, "", coverage, {.env = {{"SAMPLER_HEAP_EVERY", "4096"}}});
}

// test/hosts/matrix runs this.
TEST_CASE("No host ever notices, on any cores at any rate", "[.matrix]") {
  const int repeats = std::stoi(getenv("HOSTS_REPEATS"));
  const std::string only = std::string(" ") + getenv("HOSTS_ONLY") + " ";
  RunOptions options;
  if (const char* every = getenv("SAMPLER_HEAP_EVERY")) options.env["SAMPLER_HEAP_EVERY"] = every;
  std::printf("%-20s %5s %7s %7s %8s %8s %8s\n", "host", "cores", "Hz", "passed", "samples",
              "of user", "of CPU");
  for (const std::string& name : AllHosts()) {
    if (only != "  " && only.find(" " + name + " ") == std::string::npos) continue;
    for (const int cores : {1, 2}) {
      for (const std::string hz : {"", "5000"}) {
        CAPTURE(name, cores, hz);
        const CoreLimit limit(cores);
        Coverage coverage;
        int passed = 0;
        for (int run = 0; run < repeats; ++run)
          passed += RunHost(name, hz, coverage, options) ? 1 : 0;
        std::printf("%-20s %5d %7s %4d/%-2d %8ld %7.1f%% %7.1f%% %s\n", name.c_str(), cores,
                    hz.empty() ? "default" : hz.c_str(), passed, repeats, coverage.samples,
                    100 * coverage.share_of_user_time(), 100 * coverage.share_of_cpu(),
                    coverage.names_a_limit ? "(the profile names a limit)" : "");
        std::fflush(stdout);
        CHECK(!coverage.falls_short(name));
      }
    }
  }
}

}  // namespace
}  // namespace sampler::test
