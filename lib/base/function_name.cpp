#include "base/function_name.h"

#include <algorithm>
#include <array>

#include "base/values.h"

namespace sampler::base {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;
constexpr std::string_view kOperator = "operator";
constexpr std::string_view kAnonymous = "(anonymous namespace)::";
constexpr std::string_view kOpeningBrackets = "<([{";

// Longer symbols stand before those that they begin with.
constexpr auto kOperatorSymbols = std::to_array<std::string_view>(
    {"()", "[]", "<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "<", ">", ","});

// What GCC and Clang append to the symbol of a copy or a piece of a function.
constexpr auto kCloneKinds =
    std::to_array<std::string_view>({"isra", "constprop", "part", "cold", "lto_priv", "llvm",
                                     "localalias", "specialized", "__uniq", "__part"});

bool IsOperatorAt(std::string_view text, std::size_t position) {
  if (!text.substr(position).starts_with(kOperator)) return false;
  const std::size_t end = position + kOperator.size();
  return (position == 0 || !IsWordCharacter(text[position - 1])) &&
         (end == text.size() || !IsWordCharacter(text[end]));
}

// The end of the token at `position`: one character, unless that would read part of an operator's
// name as a bracket or a comma.
std::size_t TokenEnd(std::string_view text, std::size_t position) {
  if (!IsOperatorAt(text, position)) return position + 1;
  const std::size_t end = position + kOperator.size();
  const std::size_t symbol_start = std::min(text.find_first_not_of(' ', end), text.size());
  for (const std::string_view symbol : kOperatorSymbols) {
    if (text.substr(symbol_start).starts_with(symbol)) return symbol_start + symbol.size();
  }
  return end;
}

// The end of the token or the bracketed group at `position`. An unclosed group takes the rest.
std::size_t GroupEnd(std::string_view text, std::size_t position) {
  int depth = 0;
  int angle_depth = 0;  // Counted outside other brackets only, where '<' can't be a comparison.
  do {
    const char letter = text[position];
    if (letter == '(' || letter == '[' || letter == '{') ++depth;
    if (letter == ')' || letter == ']' || letter == '}') --depth;
    if (depth == 0 && letter == '<') ++angle_depth;
    if (depth == 0 && letter == '>') --angle_depth;
    position = TokenEnd(text, position);
  } while (position < text.size() && (depth > 0 || angle_depth > 0));
  return position;
}

// Appends `text` without ABI tags, anonymous namespaces and spaces that separate no words.
void AppendTidied(std::string_view text, std::string& tidy) {
  bool after_space = false;
  while (!text.empty()) {
    std::size_t length = 1;
    if (text.starts_with(kAnonymous)) {
      length = kAnonymous.size();
    } else if (text.starts_with("[abi:")) {
      length = GroupEnd(text, 0);
    } else if (text[0] == ' ') {
      after_space = true;
    } else {
      const bool after_word = !tidy.empty() && IsWordCharacter(tidy.back());
      if (after_space && after_word && IsWordCharacter(text[0])) tidy += ' ';
      after_space = false;
      tidy += text[0];
    }
    text.remove_prefix(length);
  }
}

// The length of the cv- and ref-qualifiers that `text` begins with.
std::size_t QualifiersLength(std::string_view text) {
  std::size_t length = 0;
  for (const std::string_view qualifier : {"const", "volatile", "&", "&"}) {
    const std::size_t start = std::min(text.find_first_not_of(' ', length), text.size());
    if (text.substr(start).starts_with(qualifier)) length = start + qualifier.size();
  }
  return length;
}

// The end of the operator's name at `position`, be it "operator<<" or "operator std::string".
std::size_t OperatorEnd(std::string_view text, std::size_t position) {
  std::size_t end = TokenEnd(text, position);
  if (end > position + kOperator.size()) return end;
  const bool is_conversion = end + 1 < text.size() && IsWordCharacter(text[end + 1]);
  while (end < text.size() && text[end] != '(' && (is_conversion || text[end] != '<')) {
    end = GroupEnd(text, end);
  }
  return end;
}

// Whether the space at `position` ends a return type, and not words like "virtual thunk to".
bool EndsReturnType(std::string_view name, std::size_t position) {
  const std::string_view before = name.substr(0, position);
  return !before.ends_with(" to") && !before.ends_with(" for");
}

std::vector<FunctionName::Part> WholeNameAsPart(std::string_view name) {
  std::vector<FunctionName::Part> parts(1);
  AppendTidied(name, parts[0].name);
  return parts;
}

std::vector<FunctionName::Part> SplitIntoParts(std::string_view name) {
  std::vector<FunctionName::Part> parts(1);
  bool dropped_words = false;
  for (std::size_t start = 0, end = 0; start < name.size(); start = end) {
    FunctionName::Part& part = parts.back();
    const std::string_view rest = name.substr(start);
    end = IsOperatorAt(name, start) ? OperatorEnd(name, start) : GroupEnd(name, start);
    const std::string_view token = name.substr(start, end - start);
    if (rest.starts_with(kAnonymous)) {
      end = start + kAnonymous.size();
    } else if (rest.starts_with("::")) {
      end = start + 2;
      // Rust writes "parse::<u32>" for type arguments, and "text::<impl str>::trim" for a scope.
      const bool has_type_arguments = rest.starts_with("::<") && !rest.starts_with("::<impl ");
      if (!has_type_arguments) parts.emplace_back();
    } else if (token[0] == '<' && !part.name.empty()) {
      AppendTidied(token, part.template_arguments);
    } else if (token[0] == '(' && !part.name.empty()) {
      AppendTidied(token, part.arguments);
      const std::string_view qualifiers = name.substr(end, QualifiersLength(name.substr(end)));
      AppendTidied(qualifiers, part.qualifiers);
      end += qualifiers.size();
    } else if (token != " ") {
      AppendTidied(token, part.name);
    } else if (end < name.size() && (kOpeningBrackets.find(name[end]) == kNotFound ||
                                     name.substr(end).starts_with(kAnonymous))) {
      if (!EndsReturnType(name, start)) return WholeNameAsPart(name);
      dropped_words = true;
      parts.assign(1, {});
    }
  }
  // Only a function with an argument list has a return type.
  if (dropped_words && parts.back().arguments.empty()) return WholeNameAsPart(name);
  return parts;
}

}  // namespace

bool IsWordCharacter(char letter) {
  const bool is_ascii = static_cast<signed char>(letter) >= 0;
  return !is_ascii || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         (letter >= '0' && letter <= '9') || letter == '_' || letter == '$';
}

std::string_view WithoutCloneSuffix(std::string_view name) {
  if (name.ends_with(']')) return name.substr(0, name.find(" [clone ."));
  for (std::size_t dot = name.find('.', 1); dot != kNotFound; dot = name.find('.', dot + 1)) {
    const std::string_view kind = name.substr(dot + 1, name.find('.', dot + 1) - dot - 1);
    if (std::ranges::find(kCloneKinds, kind) != kCloneKinds.end()) return name.substr(0, dot);
  }
  return name;
}

std::string_view WithoutAliases(std::string_view name) {
  return name.ends_with(']') ? name.substr(0, name.rfind(kBeforeAliases)) : name;
}

FunctionName ParseFunctionName(std::string_view name) {
  name = WithoutAliases(Trim(name));
  const std::string_view original = WithoutCloneSuffix(name);
  FunctionName parsed{.parts = SplitIntoParts(original)};
  AppendTidied(name.substr(original.size()), parsed.clone);
  return parsed;
}

std::string PlainName(std::string_view name) {
  std::string plain;
  for (const FunctionName::Part& part : ParseFunctionName(name).parts) {
    if (!plain.empty()) plain += "::";
    plain += part.name;
  }
  return plain;
}

std::vector<std::string> SplitNameList(std::string_view list) {
  std::vector<std::string> names;
  for (std::size_t start = 0, end = 0; start < list.size(); start = ++end) {
    while (end < list.size() && list[end] != ',') end = GroupEnd(list, end);
    const std::string_view name = Trim(list.substr(start, end - start));
    if (!name.empty()) names.emplace_back(name);
  }
  return names;
}

}  // namespace sampler::base
