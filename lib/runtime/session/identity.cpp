#include "runtime/session/identity.h"

#include <sched.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <bit>
#include <charconv>
#include <numeric>

#include "base/values.h"
#include "runtime/output/output_path.h"
#include "runtime/session/run_variable.h"
#include "runtime/sys/messages.h"
#include "runtime/sys/random.h"
#include "runtime/sys/real_functions.h"

namespace sampler::runtime {
namespace {

constexpr std::size_t kLongestCommandBytes = 16 * base::kKiB;

// Launchers of MPI first: under them, Slurm's variable numbers their daemons.
constexpr std::string_view kRankAssignments[] = {
    "OMPI_COMM_WORLD_RANK=", "PMIX_RANK=", "PMI_RANK=", "SLURM_PROCID="};

constinit bool g_earlier_time_is_accounted = false;

// The kernel leaves argc, then argv, where the main stack begins.
char* const* Arguments() { return reinterpret_cast<char* const*>(MainStackTop()) + 1; }

std::vector<std::string> ReadCommand() {
  std::vector<std::string> command;
  std::size_t bytes = 0;
  for (char* const* argument = Arguments(); *argument != nullptr && bytes < kLongestCommandBytes;
       ++argument) {
    command.emplace_back(std::string_view(*argument).substr(0, kLongestCommandBytes - bytes));
    bytes += command.back().size() + sizeof(std::string);
  }
  return command;
}

std::optional<std::int64_t> ReadRank() {
  for (const std::string_view assignment : kRankAssignments) {
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
      if (!std::string_view(*entry).starts_with(assignment)) continue;
      const std::optional<std::int64_t> rank = base::ParseInteger(*entry + assignment.size());
      if (rank >= 0 && rank < INT32_MAX) return rank;
    }
  }
  return std::nullopt;
}

int CountUsableCores() {
  constexpr std::size_t kMaskWords = 128;
  std::array<std::uint64_t, kMaskWords> mask{};
  Syscall(SYS_sched_getaffinity, 0, sizeof mask, mask.data());
  return std::accumulate(mask.begin(), mask.end(), 0,
                         [](int cores, std::uint64_t word) { return cores + std::popcount(word); });
}

// Daemons clear their umask; their profiles still get no more than the user allowed.
mode_t ReadFileMode() {
  constexpr mode_t kReadableByAll = 0644;
  const auto mask = static_cast<mode_t>(Syscall(SYS_umask, S_IRWXG | S_IRWXO));
  Syscall(SYS_umask, mask);
  return kReadableByAll & ~mask;
}

std::string NewRunId() {
  constexpr int kLettersAndDigits = 36;
  const std::uint64_t seed =
      Scramble(static_cast<std::uint64_t>(ReadClock(CLOCK_REALTIME).value_or(0)));
  std::array<char, sizeof seed * 2> text{};
  const std::uint64_t id = Scramble(seed + static_cast<std::uint64_t>(ProcessId()));
  return {text.data(), std::to_chars(text.begin(), text.end(), id, kLettersAndDigits).ptr};
}

// Never 0, which stands for nothing reported yet.
std::int64_t HashOfProblemsAndOutput(const format::Settings& settings) {
  std::uint64_t hash = std::hash<std::string>{}(settings.output);
  for (const std::string& problem : settings.problems)
    hash = Scramble(hash + std::hash<std::string>{}(problem));
  return static_cast<std::int64_t>(hash % INT32_MAX) + 1;
}

void DescribeProcess(ProcessInfo& process) {
  process.pid = ProcessId();
  process.parent_pid = static_cast<pid_t>(Syscall(SYS_getppid));
  process.command = ReadCommand();
  process.first_argument = AddressOf(*Arguments());
  process.program = BaseName(process.command.empty() ? "" : process.command[0].c_str());
  if (process.program.empty()) process.program = "unnamed";
  utsname system{};
  Syscall(SYS_uname, &system);
  process.host = system.nodename;
  process.rank = ReadRank();
  process.cores = CountUsableCores();
  process.file_mode = ReadFileMode();
}

// Starts the run's timetable if this program is the first to have one.
Nanoseconds AgeOfTimetable(const format::Settings& settings, RunVariable& run) {
  if (settings.starts_paused || (settings.delay_ns == 0 && settings.duration_ns == 0)) return 0;
  const auto now_ms = static_cast<std::uint32_t>(Now() / kNsPerMs);
  if (run.timetable_ms == 0) run.timetable_ms = now_ms;
  const std::uint32_t age_ms = now_ms - static_cast<std::uint32_t>(run.timetable_ms);
  return age_ms * kNsPerMs;
}

void SetTimeZero(ProcessInfo& process, Nanoseconds ago) {
  process.start = Now() - ago;
  process.start_unix_us = (ReadClock(CLOCK_REALTIME).value_or(0) - ago) / kNsPerUs;
}

}  // namespace

bool IdentifyProcess(Launch& launch) {
  format::Settings& settings = launch.settings;
  ProcessInfo& process = launch.process;
  DescribeProcess(process);
  if (std::optional<std::string> problem = CheckOutputPattern(settings.output)) {
    settings.problems.push_back(*problem);
    settings.output.clear();
  }

  RunVariable run = RunVariable::Parse(settings.run);
  const bool begins_run = run.root_pid == 0;
  if (run.id.empty()) run.id = NewRunId();
  if (run.folder.empty()) run.folder = CurrentFolder();
  const bool is_child = run.root_pid != 0 && run.root_pid != process.pid;
  const bool is_wanted = !is_child || settings.children;
  if (is_wanted && (!is_child || process.rank.value_or(run.rank) != run.rank)) {
    if (is_child) run.timetable_ms = 0;  // A rank may be on another machine, with another clock.
    run.root_pid = process.pid;
    run.rank = process.rank.value_or(-1);
  }
  const std::int64_t settings_hash = HashOfProblemsAndOutput(settings);
  launch.checks_output = std::exchange(run.settings_hash, settings_hash) != settings_hash;
  if (launch.checks_output) {
    for (const std::string& problem : settings.problems) QueueMessage(problem);
  }
  g_earlier_time_is_accounted = run.exec_pid == process.pid;
  if (settings.children) {
    const bool skips_earlier = begins_run || g_earlier_time_is_accounted;
    process.earlier_children = skips_earlier ? UsageOf(RUSAGE_CHILDREN) : Usage();
  }
  launch.timetable_age_ns = AgeOfTimetable(settings, run);

  process.run = run.id;
  process.run_folder = run.folder;
  process.is_root = run.root_pid == process.pid;
  process.label = settings.label;
  ExportRunVariable(run);
  return is_wanted;
}

void MarkStartOfProfile(Launch& launch) {
  FirstThread& first = launch.first_thread;
  first.tid = ThreadId();
  const Nanoseconds cpu_ns = OwnCpuTime();
  first.skipped_process_cpu_ns = ReadClock(CLOCK_PROCESS_CPUTIME_ID).value_or(0);
  if (g_earlier_time_is_accounted) {
    first.skipped = OwnUsage();
    first.skipped.cpu_ns = cpu_ns;
  } else {
    first.cpu_before_load_ns = cpu_ns;
    first.skipped_process_cpu_ns -= cpu_ns;
  }
  SetTimeZero(launch.process, first.cpu_before_load_ns);
}

void IdentifyForkedChild(Launch& launch) {
  ProcessInfo& process = launch.process;
  process.parent_pid = std::exchange(process.pid, ProcessId());
  process.is_root = false;
  process.earlier_children = Usage();
  launch.checks_output = false;
  launch.first_thread = {.tid = process.pid, .cpu_before_load_ns = OwnCpuTime()};
  SetTimeZero(process, launch.first_thread.cpu_before_load_ns);
}

}  // namespace sampler::runtime
