// A subcommand is one file in commands/ that registers itself:
//
//   class MergeCommand : public Command { ... };
//   const Registration<MergeCommand> kMerge("merge", "Write several profiles as one");
//
// One that prints a table of a profile derives from ViewCommand (view_command.h).
#pragma once

#include <memory>
#include <string_view>

#include "analysis/profile/status.h"
#include "cli/flags.h"

namespace sampler {

inline constexpr int kErrorExitCode = 2;

class Command {
 public:
  virtual ~Command() = default;

  virtual void DeclareFlags(Flags& flags) = 0;

  // An error is printed, and the process exits with kErrorExitCode.
  virtual absl::Status Run() = 0;

  int exit_code() const { return exit_code_; }
  std::string_view name() const { return name_; }

 protected:
  // For a command that succeeds and still has something to tell its caller.
  void set_exit_code(int code) { exit_code_ = code; }

 private:
  friend void RegisterCommand(std::string_view name, std::string_view summary,
                              std::unique_ptr<Command> command);

  std::string_view name_;
  int exit_code_ = 0;
};

void RegisterCommand(std::string_view name, std::string_view summary,
                     std::unique_ptr<Command> command);

template <typename CommandType>
struct Registration {
  Registration(std::string_view name, std::string_view summary) {
    RegisterCommand(name, summary, std::make_unique<CommandType>());
  }
};

// Parses the arguments, runs the subcommand that they name and returns the exit code.
int RunCommandLine(int argc, const char* const* argv);

// Prints "sampler: MESSAGE" on stderr, safe for a terminal.
void PrintMessage(std::string_view message);

}  // namespace sampler
