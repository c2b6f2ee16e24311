// How a subcommand declares its flags. Only this folder sees CLI11, which is slow to compile.
//
//   flags.Value("-n,--count", "N", count_, "How many stacks to draw (default 10)");
//
// `names` is a comma-separated list of spellings; a name without dashes, such as "FILE", is a
// positional argument. A target keeps its value if the flag is absent.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace sampler {

class Flags {
 public:
  using Text = const std::string&;

  explicit Flags(CLI::App& command) : command_(command) {}

  void Switch(Text names, bool& target, Text help);

  void Value(Text names, Text value_name, std::string& target, Text help);
  void Value(Text names, Text value_name, std::int64_t& target, Text help);
  void Value(Text names, Text value_name, double& target, Text help);
  void Value(Text names, Text value_name, std::optional<std::string>& target, Text help);
  void Value(Text names, Text value_name, std::optional<std::int64_t>& target, Text help);

  // A flag that may be repeated, with one value each time; or all remaining positional arguments.
  // Values are not split at commas.
  void Value(Text names, Text value_name, std::vector<std::string>& target, Text help);

  // One of `choices`, typed in any letter case. The target gets the spelling of `choices`.
  void Choice(Text names, const std::vector<std::string>& choices, std::string& target, Text help);

  // Makes the flag or argument that was declared last mandatory.
  void Require();

  // Takes, untouched, all arguments from the first that is no flag of ours, or after "--".
  void CommandLine(Text name, std::vector<std::string>& target, Text help);

  // In --help, later flags stand under this heading.
  void Heading(Text heading);

  // Text at the end of --help, such as an example.
  void Footer(Text text);

  // For the parser: the target of CommandLine, or null.
  std::vector<std::string>* command_line() const { return command_line_; }

 private:
  void Add(Text names, Text value_name, Text help, const std::function<void(Text)>& take);

  CLI::App& command_;
  CLI::Option* last_ = nullptr;
  std::string heading_ = "Options";
  std::vector<std::string>* command_line_ = nullptr;
};

}  // namespace sampler
