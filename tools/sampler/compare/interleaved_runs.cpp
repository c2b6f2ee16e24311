#include "compare/interleaved_runs.h"

#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/time/clock.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <deque>
#include <fstream>
#include <vector>

#include "analysis/render/text.h"
#include "base/values.h"
#include "cli/command.h"
#include "launch/launch.h"

namespace sampler {
namespace {

// Plain words run without a shell, whose own time would be in the profile.
std::vector<std::string> ArgumentsOf(const std::string& command) {
  constexpr const char* kShellSyntax = "|&;<>()$`\\\"'*?[]#~{}!\n";
  std::vector<std::string> words =
      absl::StrSplit(command, absl::ByAnyChar(" \t"), absl::SkipEmpty());
  const bool is_plain = command.find_first_of(kShellSyntax) == std::string::npos &&
                        !words.empty() && words.front().find('=') == std::string::npos;
  return is_plain ? words : std::vector<std::string>{"/bin/sh", "-c", command};
}

// Points our standard streams, which a child inherits, at other files for as long as it lives.
class RedirectedStreams {
 public:
  RedirectedStreams(int input, int output) {
    for (int stream = 0; stream < kStreams; ++stream) {
      saved_.at(stream) = fcntl(stream, F_DUPFD_CLOEXEC, kStreams);
      dup2(stream == STDIN_FILENO ? input : output, stream);
    }
  }
  RedirectedStreams(const RedirectedStreams&) = delete;
  RedirectedStreams& operator=(const RedirectedStreams&) = delete;
  ~RedirectedStreams() {
    for (int stream = 0; stream < kStreams; ++stream) {
      dup2(saved_.at(stream), stream);
      close(saved_.at(stream));
    }
  }

 private:
  static constexpr int kStreams = 3;
  std::array<int, kStreams> saved_{};
};

absl::StatusOr<ProfiledRun> RunLogged(const std::string& command, const std::string& profiles,
                                      const std::string& log) {
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  const File input(std::fopen("/dev/null", "re"), std::fclose);
  const File output(std::fopen(log.c_str(), "we"), std::fclose);
  if (!input || !output) return Error("can't write ", log, ": ", std::strerror(errno));
  const RedirectedStreams redirected(fileno(input.get()), fileno(output.get()));
  return RunProfiled(ArgumentsOf(command),
                     {{"SAMPLER_OUTPUT", absl::StrReplaceAll(profiles, {{"%", "%%"}}) + "/"}});
}

void PrintEndOfLog(const std::string& log) {
  constexpr std::size_t kLines = 10;
  std::deque<std::string> lines;
  std::ifstream file(log);
  for (std::string line; std::getline(file, line);) {
    lines.push_back(line);
    if (lines.size() > kLines) lines.pop_front();
  }
  for (const std::string& line : lines) PrintMessage("| " + line);
}

// Empty if nothing is.
std::string WhatWentWrong(const absl::StatusOr<ProfiledRun>& run) {
  if (!run.ok()) return absl::StrCat("could not start: ", run.status().message());
  if (run->ending.signal != 0) return "was ended by " + base::SignalName(run->ending.signal);
  if (run->ending.exit_code != 0) {
    return absl::StrCat("failed with exit status ", run->ending.exit_code);
  }
  return run->files.empty() ? "left no profile" : "";
}

// One line that is rewritten on a terminal, and a line for each run in a log.
class RunProgress {
 public:
  explicit RunProgress(std::int64_t runs) : runs_(runs) {}
  RunProgress(const RunProgress&) = delete;
  RunProgress& operator=(const RunProgress&) = delete;
  ~RunProgress() { Clear(); }

  void Announce(const char* side) {
    std::string line = absl::StrFormat("run %d/%d: %s", started_ / 2 + 1, runs_, side);
    if (started_ > 0) {
      const absl::Duration left = (absl::Now() - start_) / started_ * (2 * runs_ - started_);
      absl::StrAppend(&line, ", about ", FormatSeconds(absl::ToDoubleSeconds(left)), " left");
    }
    ++started_;
    Clear();
    absl::FPrintF(stderr, "sampler: %s%s", line, on_terminal_ ? "" : "\n");
  }

  void Clear() const {
    if (on_terminal_) std::fputs("\r\033[K", stderr);
  }

 private:
  std::int64_t runs_;
  std::int64_t started_ = 0;
  absl::Time start_ = absl::Now();
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
};

}  // namespace

absl::Status RunInterleaved(const std::string& old_command, const std::string& new_command,
                            std::int64_t runs, const std::filesystem::path& folder) {
  const std::array sides = {std::pair(kOldSide, old_command), std::pair(kNewSide, new_command)};
  for (const auto& [side, command] : sides) {
    if (base::Trim(command).empty()) return Error("the ", side, " command is empty");
    const std::string profiles = folder / side;
    std::error_code error;
    std::filesystem::create_directories(profiles, error);
    if (error) return Error("can't make the folder ", profiles, ": ", error.message());
    if (!std::filesystem::is_empty(profiles, error)) {
      return Error(profiles, " is not empty: its files would count as runs");
    }
  }

  const std::string log = folder / "output.txt";
  RunProgress progress(runs);
  for (std::int64_t run = 1; run <= runs; ++run) {
    for (const auto& [side, command] : sides) {
      progress.Announce(side);
      const std::string problem = WhatWentWrong(RunLogged(command, folder / side, log));
      if (problem.empty()) continue;
      progress.Clear();
      PrintEndOfLog(log);
      return Error("run ", run, " of the ", side, " command (", command, ") ", problem);
    }
  }
  std::remove(log.c_str());
  return absl::OkStatus();
}

}  // namespace sampler
