#include "launch/child.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

namespace sampler {
namespace {

// Blocks the signals that we pass on, for as long as it lives. Those of job control stay as they
// are, so that the shell can stop and continue us together with the program.
class HeldSignals {
 public:
  HeldSignals() {
    sigfillset(&held_);
    for (const int signal : {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT}) sigdelset(&held_, signal);
    sigprocmask(SIG_BLOCK, &held_, &old_mask_);
    old_child_handler_ = std::signal(SIGCHLD, SIG_DFL);  // Ignoring it would lose the exit status.
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;

  // Drops what came too late for the program, which would otherwise end us before the report.
  ~HeldSignals() {
    const timespec no_wait{};
    while (sigtimedwait(&held_, nullptr, &no_wait) > 0) continue;
    Restore();
  }

  void Restore() const {
    std::signal(SIGCHLD, old_child_handler_);
    sigprocmask(SIG_SETMASK, &old_mask_, nullptr);
  }

  bool Wait(siginfo_t& info) const { return sigwaitinfo(&held_, &info) > 0; }

 private:
  sigset_t held_{};
  sigset_t old_mask_{};
  sighandler_t old_child_handler_ = SIG_DFL;
};

// The terminal signals the whole process group, so the program has its Ctrl-C already. A hang-up
// goes to the session's leader alone.
bool ShouldPassOn(const siginfo_t& info, pid_t child) {
  if (info.si_signo == SIGCHLD) return false;
  if (info.si_code != SI_KERNEL) return info.si_pid != child;
  if (info.si_signo == SIGHUP) return getsid(0) == getpid();
  const bool from_terminal =
      info.si_signo == SIGINT || info.si_signo == SIGQUIT || info.si_signo == SIGWINCH;
  return !from_terminal;
}

Ending WaitForChild(pid_t child, const HeldSignals& signals) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t info{};
    if (!signals.Wait(info) || !ShouldPassOn(info, child)) continue;
    if (info.si_code == SI_QUEUE) {
      sigqueue(child, info.si_signo, info.si_value);
    } else {
      kill(child, info.si_signo);
    }
  }
  if (WIFSIGNALED(status)) return {.signal = WTERMSIG(status)};
  return {.exit_code = WEXITSTATUS(status)};
}

}  // namespace

absl::StatusOr<Ending> RunChild(const std::string& program, std::vector<std::string> command,
                                const Environment& added) {
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (std::string& argument : command) argv.push_back(argument.data());
  argv.push_back(nullptr);

  // Carries the errno of a failed exec; a successful one closes it.
  std::array<int, 2> failure{};
  if (pipe2(failure.data(), O_CLOEXEC) != 0) return Error("pipe: ", std::strerror(errno));
  const auto [read_end, write_end] = failure;
  const HeldSignals signals;
  const pid_t child = fork();
  int error = child < 0 ? errno : 0;
  if (child == 0) {
    for (const auto& [name, value] : added) setenv(name.c_str(), value.c_str(), /*replace=*/1);
    signals.Restore();
    execvp(program.c_str(), argv.data());
    error = errno;
    _exit(write(write_end, &error, sizeof error) < 0 ? EXIT_FAILURE : EXIT_SUCCESS);
  }
  close(write_end);
  const bool failed = child < 0 || read(read_end, &error, sizeof error) > 0;
  close(read_end);
  const Ending ending = child < 0 ? Ending() : WaitForChild(child, signals);
  if (failed) return Error("can't run ", program, ": ", std::strerror(error));
  return ending;
}

void DieBy(int signal) {
  constexpr int kShellSignalBase = 128;
  prctl(PR_SET_DUMPABLE, 0);  // Our core dump would replace the program's.
  std::signal(signal, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  raise(signal);
  _exit(kShellSignalBase + signal);  // Process 1 of a container can't signal itself.
}

}  // namespace sampler
