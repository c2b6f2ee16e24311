#include "cli/overview.h"

#include <absl/strings/str_format.h>
#include <absl/strings/str_split.h>

namespace sampler {
namespace {

struct Question {
  const char* heading;
  const char* commands;
};

constexpr Question kQuestions[] = {
    {"Start here", "run report html"},
    {"Where does the time or the memory go?", "tree callers annotate stacks"},
    {"What do threads and processes do, and wait for?", "locks threads cores processes stat"},
    {"How often, how long, and when?", "calls slow sections phases cc"},
    {"Did it get slower?", "compare diff trend"},
    {"What is a running service doing?", "record ctl"},
};

std::string CommandLineOf(const std::string& name, const std::string& summary) {
  return absl::StrFormat("  %-11s %s\n", name, summary);
}

}  // namespace

std::string Overview(std::map<std::string, std::string> summaries) {
  std::string text =
      "Sampler shows where an unmodified program spends its time.\n\n"
      "Usage: sampler run -- ./app, then sampler COMMAND [OPTIONS]\n";
  for (const Question& question : kQuestions) {
    absl::StrAppendFormat(&text, "\n%s\n", question.heading);
    for (const auto name : absl::StrSplit(question.commands, ' ')) {
      if (const auto command = summaries.extract(std::string(name))) {
        text += CommandLineOf(command.key(), command.mapped());
      }
    }
  }
  text += "\nFiles, and this machine\n";
  for (const auto& [name, summary] : summaries) text += CommandLineOf(name, summary);
  return text + "\n`sampler COMMAND --help` lists a command's options; --version the version.\n";
}

}  // namespace sampler
