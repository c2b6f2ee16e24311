#include "cli/command.h"

#include <absl/strings/str_join.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdio>
#include <map>

#include "analysis/profile/files.h"
#include "analysis/render/names.h"
#include "base/name_pattern.h"
#include "cli/help.h"
#include "cli/overview.h"
#include "format/profile_format.h"

namespace sampler {
namespace {

struct Registered {
  std::string summary;
  std::unique_ptr<Command> command;
};

std::map<std::string, Registered>& Registry() {
  static std::map<std::string, Registered> commands;
  return commands;
}

std::string OverviewOfCommands() {
  std::map<std::string, std::string> summaries;
  for (const auto& [name, registered] : Registry()) summaries[name] = registered.summary;
  return Overview(summaries);
}

absl::Status UnknownCommand(const std::string& name) {
  base::NearNames near(name);
  for (const auto& [known, registered] : Registry()) near.Consider(known);
  near.Consider("--help");
  near.Consider("--version");
  const bool is_program = name.find('/') != std::string::npos;
  const std::string advice =
      is_program ? "to profile it: sampler run -- " + name : near.Suggestion();
  return Error("no command \"", name, "\"; ",
               advice.empty() ? "sampler --help lists them" : advice);
}

// Empty unless an argument is a flag that the command lacks, and is near one that it has.
std::string AdviceOnFlags(const CLI::App& parser, const std::vector<std::string>& arguments) {
  for (const std::string& argument : arguments) {
    const std::string flag = argument.substr(0, argument.find('='));
    if (!flag.starts_with('-') || parser.get_option_no_throw(flag) != nullptr) continue;
    base::NearNames near(flag.substr(std::min(flag.find_first_not_of('-'), flag.size())));
    for (const CLI::Option* option : parser.get_options()) {
      for (const std::string& name : option->get_lnames()) near.Consider(name);
    }
    const std::vector<std::string> best = near.Best();
    if (!best.empty())
      return absl::StrCat("no flag ", flag, "; did you mean --", absl::StrJoin(best, " or --"),
                          "?");
  }
  return "";
}

// Moves the arguments that belong to another program out of `arguments`.
std::vector<std::string> TakeCommandLine(const CLI::App& parser,
                                         std::vector<std::string>& arguments) {
  std::size_t ours = 0;
  while (ours < arguments.size() && arguments[ours].starts_with('-') && arguments[ours] != "--") {
    const CLI::Option* option = parser.get_option_no_throw(arguments[ours]);
    ours += option != nullptr && option->get_items_expected_min() > 0 ? 2 : 1;
  }
  if (ours >= arguments.size()) return {};
  const auto first = arguments.begin() + static_cast<std::ptrdiff_t>(ours);
  std::vector<std::string> theirs(first + (*first == "--" ? 1 : 0), arguments.end());
  arguments.resize(ours);
  return theirs;
}

absl::StatusOr<int> RunCommand(const std::string& name, Registered& registered,
                               std::vector<std::string> arguments) {
  CLI::App parser(registered.summary, "sampler " + name);
  Flags flags(parser);
  registered.command->DeclareFlags(flags);
  if (flags.command_line() != nullptr) {
    *flags.command_line() = TakeCommandLine(parser, arguments);
    // Lets the parser check Require(), and keeps it from taking the other program's flags.
    CLI::Option* positional =
        parser.get_options([](auto* option) { return option->get_positional(); }).back();
    if (!flags.command_line()->empty()) positional->required(false);
  }
  try {
    parser.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    SAMPLER_RETURN_IF_ERROR(WriteFile("-", HelpOf(parser)));
    return 0;
  } catch (const CLI::ParseError& error) {
    const bool is_unknown = dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr;
    const std::string advice = is_unknown ? AdviceOnFlags(parser, arguments) : "";
    return Error(advice.empty() ? error.what() : advice, " (see sampler ", name, " --help)");
  }
  SAMPLER_RETURN_IF_ERROR(registered.command->Run());
  return registered.command->exit_code();
}

absl::StatusOr<int> Dispatch(std::vector<std::string> arguments) {
  if (arguments.empty()) {
    std::fputs(OverviewOfCommands().c_str(), stderr);
    return kErrorExitCode;
  }
  if (arguments.front() == "help" && arguments.size() > 1) arguments = {arguments[1], "--help"};
  const std::string name = arguments.front();
  if (name == "--help" || name == "-h" || name == "help" || name == "--version") {
    const bool version = name == "--version";
    SAMPLER_RETURN_IF_ERROR(
        WriteFile("-", version ? std::string(format::kGenerator) + "\n" : OverviewOfCommands()));
    return 0;
  }
  const auto found = Registry().find(name);
  if (found == Registry().end()) return UnknownCommand(name);
  return RunCommand(name, found->second, {arguments.begin() + 1, arguments.end()});
}

}  // namespace

void RegisterCommand(std::string_view name, std::string_view summary,
                     std::unique_ptr<Command> command) {
  command->name_ = name;
  Registry()[std::string(name)] = {std::string(summary), std::move(command)};
}

int RunCommandLine(int argc, const char* const* argv) {
  try {
    const absl::StatusOr<int> exit_code = Dispatch({argv + std::min(argc, 1), argv + argc});
    if (exit_code.ok()) return *exit_code;
    PrintMessage(std::string(exit_code.status().message()));
  } catch (const std::bad_alloc&) {
    PrintMessage("out of memory");
  }
  return kErrorExitCode;
}

void PrintMessage(std::string_view message) {
  std::fprintf(stderr, "sampler: %s\n", Printable(message).c_str());
}

}  // namespace sampler
