#include "support/process.h"

#include <fcntl.h>
#include <grp.h>
#include <linux/close_range.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <thread>

namespace sampler::test {
namespace {

constexpr int kCannotStart = 127;
constexpr uid_t kNobody = 65534;

std::vector<char*> Pointers(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> EnvironmentWith(const std::map<std::string, std::string>& added) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    const bool ours =
        name.starts_with("SAMPLER_") || name == "NO_COLOR" || name == "DEBUGINFOD_URLS";
    if (!ours && !added.contains(name)) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : added) entries.push_back(std::string(name).append("=") + value);
  return entries;
}

void Redirect(int descriptor, const std::string& path, int flags) {
  const int opened = open(path.c_str(), flags);
  if (opened < 0 || dup2(opened, descriptor) < 0) _exit(kCannotStart);
}

// What the test runner ignores or blocks must not reach the program.
void ResetSignals() {
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

bool DropRoot() {
  return geteuid() != 0 ||
         (setgroups(0, nullptr) == 0 && setgid(kNobody) == 0 && setuid(kNobody) == 0);
}

int OpenTerminal() {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK);
  termios modes{};
  if (terminal < 0 || unlockpt(terminal) != 0 || tcgetattr(terminal, &modes) != 0) {
    throw std::runtime_error("can't open a terminal");
  }
  modes.c_oflag &= ~OPOST;  // Keeps "\n" from becoming "\r\n".
  tcsetattr(terminal, TCSANOW, &modes);
  return terminal;
}

double SecondsOf(const timeval& time) {
  using std::chrono::microseconds, std::chrono::seconds;
  return std::chrono::duration<double>(seconds(time.tv_sec) + microseconds(time.tv_usec)).count();
}

// Unlike polling, this neither disturbs the program nor rounds up its time.
void SleepUntilEnded(pid_t pid, std::chrono::milliseconds timeout) {
  pollfd process{static_cast<int>(syscall(SYS_pidfd_open, pid, 0)), POLLIN, 0};
  if (process.fd < 0) throw std::runtime_error("can't wait for a program");
  TEMP_FAILURE_RETRY(poll(&process, 1, static_cast<int>(timeout.count())));
  close(process.fd);
}

}  // namespace

Child::Child(const Arguments& command, RunOptions options)
    : options_(std::move(options)), program_(command.at(0)) {
  const std::string input = streams_.Write("in", options_.input);
  std::string out = streams_.Write("out", "");
  std::string err = streams_.Write("err", "");
  if (const char* factor = std::getenv("TEST_TIMEOUT_FACTOR"))
    options_.timeout *= std::stoi(factor);
  if (options_.terminal) {
    terminal_ = OpenTerminal();
    out = err = ptsname(terminal_);
    options_.env.emplace("TERM", "xterm");
  }
  std::vector<std::string> arguments = command;
  std::vector<std::string> environment = EnvironmentWith(options_.env);
  const std::vector<char*> argv = Pointers(arguments);
  const std::vector<char*> envp = Pointers(environment);

  // Closes at exec, so that the caller may signal the program as soon as this returns.
  std::array<int, 2> failure{};
  if (pipe2(failure.data(), O_CLOEXEC) != 0 || (pid_ = fork()) < 0) {
    throw std::runtime_error("can't fork");
  }
  if (pid_ == 0) {
    setpgid(0, 0);
    ResetSignals();
    Redirect(STDIN_FILENO, input, O_RDONLY);
    Redirect(STDOUT_FILENO, out, O_WRONLY | O_APPEND | O_NOCTTY);
    Redirect(STDERR_FILENO, err, O_WRONLY | O_APPEND | O_NOCTTY);
    syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
    if ((options_.folder.empty() || chdir(options_.folder.c_str()) == 0) &&
        (!options_.unprivileged || DropRoot())) {
      execvpe(argv[0], argv.data(), envp.data());
    }
    const int error = errno;
    _exit(write(failure[1], &error, sizeof error) > 0 ? kCannotStart : EXIT_FAILURE);
  }
  close(failure[1]);
  int error = 0;
  const bool failed = read(failure[0], &error, sizeof error) > 0;
  close(failure[0]);
  if (failed) {
    waitpid(pid_, nullptr, 0);
    throw std::runtime_error("can't start " + program_ + ": " + std::strerror(error));
  }
}

Child::~Child() {
  if (!ended_) {
    kill(-pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  if (terminal_ >= 0) close(terminal_);
}

void Child::Signal(int signal) const {
  if (ended_ || kill(pid_, signal) != 0) throw std::runtime_error(program_ + " has ended");
}

std::string Child::Output() const {
  if (terminal_ < 0) return streams_.Read("out");
  std::array<char, BUFSIZ> buffer{};
  for (ssize_t size = 0; (size = read(terminal_, buffer.data(), buffer.size())) > 0;) {
    terminal_output_.append(buffer.data(), size);
  }
  return terminal_output_;
}

std::string Child::WaitForOutput(std::string_view text) const {
  if (Eventually([&] { return Output().find(text) != std::string::npos; }, options_.timeout)) {
    return Output();
  }
  throw std::runtime_error(program_ + " never printed \"" + std::string(text) + "\":\n" + Output() +
                           streams_.Read("err"));
}

Result Child::Wait() {
  int status = 0;
  rusage usage{};
  const auto has_ended = [&] {
    if (terminal_ >= 0) Output();  // A full terminal would block the program.
    return wait4(pid_, &status, WNOHANG, &usage) == pid_;
  };
  if (terminal_ < 0) SleepUntilEnded(pid_, options_.timeout);
  ended_ = terminal_ < 0 ? has_ended() : Eventually(has_ended, options_.timeout);
  if (!ended_) throw std::runtime_error(program_ + " timed out:\n" + streams_.Read("err"));
  return {.pid = pid_,
          .exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : -1,
          .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
          .out = Output(),
          .err = streams_.Read("err"),
          .cpu_s = SecondsOf(usage.ru_utime) + SecondsOf(usage.ru_stime),
          .user_s = SecondsOf(usage.ru_utime),
          .peak_memory_kib = usage.ru_maxrss};
}

Result Run(const Arguments& command, RunOptions options) {
  return Child(command, std::move(options)).Wait();
}

bool Eventually(const std::function<bool()>& condition, std::chrono::seconds timeout) {
  constexpr std::chrono::microseconds kLongestPause(5000);
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  for (auto pause = kLongestPause / 16; !condition(); pause = std::min(2 * pause, kLongestPause)) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(pause);
  }
  return true;
}

}  // namespace sampler::test
