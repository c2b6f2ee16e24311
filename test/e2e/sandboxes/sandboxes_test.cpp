// Hosts in filters, containers and limits, and beside other preloaded tools.
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "support/catch.h"
#include "support/inspect.h"
#include "support/product.h"

namespace sampler::test {
namespace {

constexpr int kSkipStatus = 77;

Arguments Filtered(const std::string& when, const std::string& action,
                   const std::vector<long>& calls) {
  Arguments command = {TestProgram("under_filter"), when, action};
  for (const long call : calls) command.push_back(std::to_string(call));
  return command;
}

void CheckUnharmed(const Result& result) {
  CAPTURE(result.out, result.err, result.signal);
  CHECK(result.out == "ok\n");
  CHECK(result.exit_code == 0);
}

double CompleteSecondsUnder(const Profile& profile, const std::string& frames) {
  return SecondsWhere(profile, [&](const SampleView& s) {
    return s.sample.state != ThreadState::kReady && s.complete() && s.Under(frames);
  });
}

void CheckWhole(const Profile& profile) {
  INFO(Outline(profile));
  CHECK(!HasNote(profile, "stopped-early"));
  CHECK(CompleteSecondsUnder(profile, "main;after") > 0.12);
  CHECK(CompleteSecondsUnder(profile, "main;rest") > 0.2);
}

void CheckStoppedEarly(const Recording& run) {
  CheckUnharmed(run.result);
  const Profile profile = run.profile();
  CHECK(HasNote(profile, "stopped-early"));
  CHECK(CpuSecondsUnder(profile, "before") > 0.05);
}

// What systemd's @system-service and ~@resources, and Docker's default, leave out.
const std::vector<long> kSpareCalls = {SYS_process_vm_readv, SYS_perf_event_open, SYS_socket,
                                       SYS_sched_setattr,    SYS_unshare,         SYS_statx};

TEST_CASE("Under a filter on calls that can be done without, the profile is whole") {
  const std::string action = GENERATE("kill", "trap", "fail");
  CAPTURE(action);
  SECTION("The host installs it") {
    const std::string when = GENERATE("self", "all-threads");
    CAPTURE(when);
    const Recording run(Filtered(when, action, kSpareCalls));
    CheckUnharmed(run.result);
    CheckWhole(run.profile());
  }
  SECTION("The host inherits it") {
    const TempFolder folder;
    CheckUnharmed(Run(
        Filtered(LibraryPath(), action, kSpareCalls),
        {.folder = folder.path(), .env = {{"SAMPLER_HZ", "1000"}, {"SAMPLER_OUTPUT", "p.json"}}}));
    CheckWhole(LoadProfile(folder / "p.json"));
  }
}

TEST_CASE("Under a filter on a necessary call, the host goes on and the user is told") {
  const long call = GENERATE(SYS_timer_create, SYS_getrusage, SYS_sigaltstack);
  CAPTURE(call);
  CheckStoppedEarly(Recording(Filtered("self", "kill", {call})));
  CheckStoppedEarly(Recording(Filtered("all-threads", "kill", {call})));

  const TempFolder folder;
  const Result inherited = Run(Filtered(LibraryPath(), "kill", {call}), {.folder = folder.path()});
  CheckUnharmed(inherited);
  CHECK(inherited.err.find("not profiling: a system-call filter") != std::string::npos);
}

TEST_CASE("A host in strict seccomp mode goes on") {
  CheckStoppedEarly(Recording({TestProgram("under_filter"), "strict"}));
}

TEST_CASE("A host that insists on having one thread gets its way") {
  CheckStoppedEarly(Recording({TestProgram("particular"), "count-links"}));

  const Recording python({TestProgram("particular"), "count-after-fork"});
  CheckUnharmed(python.result);
  CHECK(CpuSecondsUnder(python.profile(), "after") > 0.05);
}

TEST_CASE("libpsx doesn't wait for the profiler's thread") {
  const Recording run({TestProgram("particular"), "psx"});
  if (run.result.exit_code == kSkipStatus) return Skip(run.result.out);
  CheckUnharmed(run.result);
  CHECK(CpuSecondsUnder(run.profile(), "before") > 0.05);
}

TEST_CASE("A host gets every task that its limit allows") {
  if (geteuid() != 0) return Skip("Needs root, to be a user without other processes");
  CheckStoppedEarly(Recording({TestProgram("particular"), "use-every-task"}));
}

TEST_CASE("Functions keep their names after a chroot") {
  if (geteuid() != 0) return Skip("Needs root");
  const Recording run({TestProgram("particular"), "chroot"});
  CheckUnharmed(run.result);
  CHECK(CpuSecondsUnder(run.profile(), "main;after") > 0.05);
}

TEST_CASE("A host that locks itself out of all files still gets its profile") {
  const Recording run({TestProgram("particular"), "landlock"});
  if (run.result.exit_code == kSkipStatus) return Skip(run.result.out);
  CheckUnharmed(run.result);
  CHECK(CpuSecondsUnder(run.profile(), "main;after") > 0.05);
}

TEST_CASE("Containers that share a folder and a pid each keep their profile") {
  const Arguments container = {"unshare", "--pid", "--fork", "--mount-proc"};
  Arguments command = container;
  command.emplace_back("true");
  if (Run(command).exit_code != 0) return Skip("Needs the right to make PID namespaces");
  command = container;
  command.insert(command.end(), {"env", "LD_PRELOAD=" + LibraryPath(), TestProgram("particular")});
  const TempFolder folder;
  Child first(command, {.folder = folder.path()});
  Child second(command, {.folder = folder.path()});
  CheckUnharmed(first.Wait());
  CheckUnharmed(second.Wait());
  CheckUnharmed(Run(command, {.folder = folder.path()}));
  const std::vector<std::string> files = folder.Find("*.json");
  CHECK(files.size() == 3);
  for (const std::string& file : files) CHECK(CpuSeconds(LoadProfile(file)) > 0.19);
}

TEST_CASE("A host runs with heaptrack preloaded before or after the library") {
  const std::string heaptrack = "/usr/lib/heaptrack/libheaptrack_preload.so";
  if (!std::filesystem::exists(heaptrack)) return Skip("Needs heaptrack");
  const bool is_first = GENERATE(true, false);
  const TempFolder folder;
  const std::string both =
      is_first ? heaptrack + ":" + LibraryPath() : LibraryPath() + ":" + heaptrack;
  CheckUnharmed(
      Run({TestProgram("particular"), "allocate"}, {.folder = folder.path(),
                                                    .env = {{"LD_PRELOAD", both},
                                                            {"DUMP_HEAPTRACK_OUTPUT", "heap"},
                                                            {"SAMPLER_OUTPUT", "p.json"}}}));
  CHECK(CpuSecondsUnder(LoadProfile(folder / "p.json"), "after") > 0.05);
}

TEST_CASE("A request for a snapshot never kills a host that is exiting") {
  for (int run = 0; run < 10; ++run) {
    const TempFolder folder;
    Child host({TestProgram("particular"), "linger"}, Preloaded({.folder = folder.path()}));
    host.WaitForOutput("ok");
    // It is a zombie in the end, which takes signals without complaint.
    for (siginfo_t ended{}; ended.si_pid == 0; usleep(100)) {
      host.Signal(SIGUSR2);
      waitid(P_PID, host.pid(), &ended, WEXITED | WNOHANG | WNOWAIT);
    }
    CheckUnharmed(host.Wait());
  }
}

}  // namespace
}  // namespace sampler::test
