#include "cli/help.h"

#include <absl/strings/str_cat.h>

#include <CLI/App.hpp>

namespace sampler {
namespace {

std::string HelpLine(const std::string& syntax, const std::string& description) {
  constexpr std::size_t kColumn = 32;
  std::string line = "  " + syntax;
  line += line.size() < kColumn ? std::string(kColumn - line.size(), ' ')
                                : "\n" + std::string(kColumn, ' ');
  return line + description + "\n";
}

}  // namespace

std::string HelpOf(const CLI::App& command) {
  std::string usage = absl::StrCat("Usage: ", command.get_name(), " [OPTIONS]");
  std::string positionals;
  std::vector<std::pair<std::string, std::string>> groups;
  for (const CLI::Option* option : command.get_options()) {
    const std::string required = option->get_required() ? " REQUIRED" : "";
    if (option->get_positional()) {
      const std::string name = option->get_name(true, false);
      const bool repeats = option->get_expected_max() > 1;
      const std::string word = name + (repeats ? "..." : "");
      usage += option->get_required() ? " " + word : " [" + word + "]";
      positionals +=
          HelpLine(absl::StrCat(name, repeats ? " ..." : "", required), option->get_description());
      continue;
    }
    const std::string heading = option == command.get_help_ptr() ? "Options" : option->get_group();
    auto group = std::ranges::find(groups, heading, &std::pair<std::string, std::string>::first);
    if (group == groups.end()) group = groups.emplace(groups.end(), heading, "");
    const std::string value = option->get_type_name().empty() ? "" : " " + option->get_type_name();
    group->second += HelpLine(absl::StrCat(option->get_name(false, true), value, required),
                              option->get_description());
  }

  std::string help = absl::StrCat(command.get_description(), "\n", usage, "\n");
  if (!positionals.empty()) absl::StrAppend(&help, "\nPositionals:\n", positionals);
  for (const auto& [heading, lines] : groups)
    absl::StrAppend(&help, "\n", heading, ":\n", lines, "\n");
  if (!command.get_footer().empty()) absl::StrAppend(&help, command.get_footer(), "\n");
  return help;
}

}  // namespace sampler
