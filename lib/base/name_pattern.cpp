#include "base/name_pattern.h"

#include <algorithm>

#include "base/values.h"

namespace sampler::base {
namespace {

// Matches `letter` against the glob's first element, and returns its length, or 0 if they differ.
std::size_t MatchOneCharacter(std::string_view glob, char letter) {
  if (glob[0] == '?') return 1;
  if (glob[0] == '\\' && glob.size() > 1) return glob[1] == letter ? 2 : 0;
  const std::size_t close = glob[0] == '[' ? glob.find(']') : 0;
  if (close < 2 || close == std::string_view::npos) return glob[0] == letter ? 1 : 0;

  std::string_view set = glob.substr(1, close - 1);
  const bool negated = set[0] == '!' || set[0] == '^';
  if (negated) set.remove_prefix(1);
  bool found = false;
  while (!set.empty()) {
    const std::size_t last = set.size() > 2 && set[1] == '-' ? 2 : 0;
    found = found || (set[0] <= letter && letter <= set[last]);
    set.remove_prefix(last + 1);
  }
  return found != negated ? close + 1 : 0;
}

// Whether the star after `before` belongs to the name, as in "operator*" and "f(char*)".
bool IsLiteralStar(std::string_view before, int bracket_depth) {
  if (before.ends_with("::operator") || before == "operator" || before.ends_with("operator->")) {
    return true;
  }
  if (bracket_depth <= 0) return false;
  return IsWordCharacter(before.back()) || before.ends_with('>') || before.ends_with('*');
}

// Escapes what looks like a wildcard in a spelled pattern, and is none.
std::string ToGlob(std::string_view spelled) {
  std::string glob;
  int depth = 0;
  bool after_wildcard = false;  // In "f(*char*)", the second star is a wildcard like the first.
  for (std::size_t position = 0; position < spelled.size(); ++position) {
    const char letter = spelled[position];
    if (letter == '(' || letter == '<') ++depth;
    if (letter == ')' || letter == '>') --depth;
    if (letter == '*' && !after_wildcard && IsLiteralStar(spelled.substr(0, position), depth)) {
      glob += '\\';
    } else if (!IsWordCharacter(letter)) {
      after_wildcard = letter == '*';
    }
    const bool is_bracketed_name = position == 0 && spelled.find(']') == spelled.size() - 1;
    if (letter == '[' && (is_bracketed_name || spelled.substr(position).starts_with("[clone."))) {
      glob += '\\';
    }
    glob += letter;
  }
  return glob;
}

// The longest run of word characters that every match contains.
std::string_view LongestWord(std::string_view glob) {
  glob = glob.substr(0, glob.find('['));
  std::string_view longest;
  while (!glob.empty()) {
    const std::string_view word(glob.begin(), std::ranges::find_if_not(glob, IsWordCharacter));
    if (word.size() > longest.size()) longest = word;
    glob.remove_prefix(std::min(word.size() + 1, glob.size()));
  }
  return longest;
}

// "demo::Lexer::next" for Rust's "<demo::Lexer as demo::Source>::next". Empty for other names.
std::string AsMethodOfType(const FunctionName& name) {
  std::string_view type = name.parts.front().name;
  if (name.parts.size() < 2 || !type.starts_with('<') || !type.ends_with('>')) return "";
  type = type.substr(1, type.size() - 2);
  std::string method(type.substr(0, std::min(type.find(" as "), type.find('<'))));
  for (std::size_t part = 1; part < name.parts.size(); ++part)
    method += "::" + name.parts[part].name;
  return method;
}

}  // namespace

bool MatchesGlob(std::string_view glob, std::string_view text) {
  // Only the last star ever needs to take more, which keeps the work at glob times text.
  bool has_star = false;
  std::string_view glob_after_star;
  std::string_view text_after_star;
  while (!text.empty()) {
    if (glob.starts_with('*')) {
      glob.remove_prefix(1);
      has_star = true;
      glob_after_star = glob;
      text_after_star = text;
    } else if (const std::size_t length = glob.empty() ? 0 : MatchOneCharacter(glob, text[0])) {
      glob.remove_prefix(length);
      text.remove_prefix(1);
    } else if (has_star) {
      text_after_star.remove_prefix(1);
      glob = glob_after_star;
      text = text_after_star;
    } else {
      return false;
    }
  }
  return glob.find_first_not_of('*') == std::string_view::npos;
}

NamePattern::NamePattern(std::string_view text) : text_(Trim(text)) {
  FunctionName name = ParseFunctionName(text_);
  from_global_scope_ = name.parts.size() > 1 && name.parts[0].name.empty();
  if (from_global_scope_) name.parts.erase(name.parts.begin());

  // Views print "<>" for the template arguments that they leave out.
  for (FunctionName::Part& part : name.parts) {
    if (part.template_arguments == "<>") part.template_arguments.clear();
  }

  FunctionName::Part& function = name.parts.back();
  if (function.arguments == "(void)") function.arguments = "()";
  detail_ = {.templates = !function.template_arguments.empty(),
             .arguments = !function.arguments.empty(),
             .qualifiers = !function.qualifiers.empty(),
             .clone = !name.clone.empty()};
  for (std::size_t scope = 0; scope + 1 < name.parts.size(); ++scope) {
    detail_.scope_templates |= !name.parts[scope].template_arguments.empty();
    detail_.scope_arguments |= !name.parts[scope].arguments.empty();
  }
  glob_ = ToGlob(Spell(name, 0));
  required_word_ = LongestWord(glob_);
}

std::string NamePattern::Spell(const FunctionName& name, std::size_t first_part) const {
  std::string spelled;
  for (std::size_t index = first_part; index + 1 < name.parts.size(); ++index) {
    const FunctionName::Part& scope = name.parts[index];
    spelled += scope.name;
    if (detail_.scope_templates) spelled += scope.template_arguments;
    if (detail_.scope_arguments) spelled += scope.arguments;
    spelled += "::";
  }
  const FunctionName::Part& function = name.parts.back();
  spelled += function.name;
  if (detail_.templates) spelled += function.template_arguments;
  // The name of a C function has no argument list, yet people write "main()".
  if (detail_.arguments) spelled += function.arguments.empty() ? "()" : function.arguments;
  if (detail_.qualifiers) spelled += function.qualifiers;
  if (detail_.clone) spelled += name.clone;
  return spelled;
}

bool NamePattern::Matches(std::string_view name, std::string_view symbol) const {
  if (name == text_) return true;
  if (!symbol.empty()) {
    if (symbol == text_ || WithoutCloneSuffix(symbol) == text_) return true;
    if (text_.starts_with("_Z") && MatchesGlob(text_, symbol)) return true;
  }
  if (name.find(required_word_) == std::string_view::npos) return false;

  const FunctionName parsed = ParseFunctionName(name);
  const std::size_t starts = from_global_scope_ ? 1 : parsed.parts.size();
  for (std::size_t first_part = 0; first_part < starts; ++first_part) {
    if (MatchesGlob(glob_, Spell(parsed, first_part))) return true;
  }
  const std::string method = AsMethodOfType(parsed);
  return !method.empty() && Matches(method);
}

}  // namespace sampler::base
