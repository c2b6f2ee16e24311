#include "cli/flags.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cmath>

#include "base/values.h"

namespace sampler {
namespace {

// CLI11 takes errors as exceptions; RunCommandLine catches them.
[[noreturn]] void Refuse(const std::string& names, const std::string& expected,
                         const std::string& found) {
  const std::string longest = names.substr(names.rfind(',') + 1);
  throw CLI::ValidationError(longest + " takes " + expected + ", not \"" + found + "\"");
}

std::int64_t IntegerOf(const std::string& names, const std::string& text) {
  const std::optional<std::int64_t> integer = base::ParseInteger(text);
  if (!integer) Refuse(names, "a whole number", text);
  return *integer;
}

// A percentage may be typed with its sign.
double NumberOf(const std::string& names, const std::string& text) {
  std::string_view digits = base::Trim(text);
  if (digits.ends_with('%')) digits.remove_suffix(1);
  double number = 0;
  if (!absl::SimpleAtod(std::string(digits), &number) || !std::isfinite(number)) {
    Refuse(names, "a number", text);
  }
  return number;
}

}  // namespace

void Flags::Add(Text names, Text value_name, Text help, const std::function<void(Text)>& take) {
  const auto take_all = [take](const CLI::results_t& values) {
    for (const std::string& value : values) take(value);
    return true;
  };
  last_ = command_.add_option(names, take_all, help)->group(heading_);
  if (names.starts_with('-')) {
    last_->type_name(value_name)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
}

void Flags::Switch(Text names, bool& target, Text help) {
  last_ = command_
              .add_flag_callback(
                  names, [&target] { target = true; }, help)
              ->group(heading_);
}

void Flags::Value(Text names, Text value_name, std::string& target, Text help) {
  Add(names, value_name, help, [&target](Text text) { target = text; });
}

void Flags::Value(Text names, Text value_name, std::int64_t& target, Text help) {
  Add(names, value_name, help, [&target, names](Text text) { target = IntegerOf(names, text); });
}

void Flags::Value(Text names, Text value_name, double& target, Text help) {
  Add(names, value_name, help, [&target, names](Text text) { target = NumberOf(names, text); });
}

void Flags::Value(Text names, Text value_name, std::optional<std::string>& target, Text help) {
  Add(names, value_name, help, [&target](Text text) { target = text; });
}

void Flags::Value(Text names, Text value_name, std::optional<std::int64_t>& target, Text help) {
  Add(names, value_name, help, [&target, names](Text text) { target = IntegerOf(names, text); });
}

void Flags::Value(Text names, Text value_name, std::vector<std::string>& target, Text help) {
  Add(names, value_name, help, [&target](Text text) { target.push_back(text); });
  if (!names.starts_with('-')) last_->expected(1, -1)->allow_extra_args();
}

void Flags::Choice(Text names, const std::vector<std::string>& choices, std::string& target,
                   Text help) {
  Add(names, absl::StrJoin(choices, "|"), help, [&target, names, choices](Text text) {
    for (const std::string& choice : choices) {
      if (base::Lowercase(choice) != base::Lowercase(base::Trim(text))) continue;
      target = choice;
      return;
    }
    Refuse(names, "one of " + absl::StrJoin(choices, ", "), text);
  });
}

void Flags::Require() { last_->required(); }

// The parser never sees these arguments; the positional is there for --help.
void Flags::CommandLine(Text name, std::vector<std::string>& target, Text help) {
  Value(name, "", target, help);
  command_line_ = &target;
}

void Flags::Heading(Text heading) { heading_ = heading; }

void Flags::Footer(Text text) { command_.footer(text); }

}  // namespace sampler
