#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <utility>

#include "analysis/view/names.h"

namespace sampler {
namespace {

constexpr std::string_view kOperatorWord = "operator";

bool IsIdentifierByte(char byte) { return absl::ascii_isalnum(byte) || byte == '_'; }

// The length of the bracketed group at the front of `text`, or 0 if it is never closed. Inside
// parentheses, '<' and '>' may be operators, so they don't count there.
std::size_t GroupLength(std::string_view text) {
  int angles = 0;
  int others = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (byte == '(' || byte == '{' || byte == '[') ++others;
    if (byte == ')' || byte == '}' || byte == ']') --others;
    if (others == 0 && byte == '<') ++angles;
    if (others == 0 && byte == '>' && text[at - 1] != '-') --angles;
    if (angles == 0 && others == 0) return at + 1;
  }
  return 0;
}

// The length of "operator<<", "operator()" or "operator new[]" at the front of `text`, or 0.
std::size_t OperatorLength(std::string_view text) {
  const std::size_t start = kOperatorWord.size();
  if (!text.starts_with(kOperatorWord) || text.size() == start || IsIdentifierByte(text[start])) {
    return 0;
  }
  if (text.substr(start).starts_with("()")) return start + 2;
  const std::size_t end =
      text[start] == ' ' ? text.find_first_of("(<", start) : text.find_first_of("( ", start);
  const std::string_view name = text.substr(0, end);
  // In "operator==<int>" the template arguments follow without a space.
  const std::size_t arguments = name.find('<', name.find_first_not_of('<', start));
  return std::min(arguments, name.size());
}

// Skips " const &" and the like after a parameter list.
void SkipQualifiers(std::string_view& rest) {
  for (const std::string_view qualifier : {" const", " volatile", " &&", " &", " noexcept"}) {
    if (rest.starts_with(qualifier)) rest.remove_prefix(qualifier.size());
  }
}

}  // namespace

std::string ShortName(std::string_view name) {
  const std::string plain = absl::StrReplaceAll(std::string(name), {{"(anonymous namespace)::", ""},
                                                                    {"[abi:cxx11]", ""},
                                                                    {"std::__cxx11::", "std::"},
                                                                    {"std::__1::", "std::"}});
  // Anything else, such as a C function, a JIT compiler's name or Rust's "<T as U>::f", stays.
  if (plain.find_first_of("(<") == std::string::npos || plain.starts_with('<')) return plain;

  std::string kept;
  std::size_t after_return_type = 0;
  bool has_parameters = false;
  for (std::string_view rest = plain; !rest.empty();) {
    const char byte = rest.front();
    const bool at_word = kept.empty() || !IsIdentifierByte(kept.back());
    std::size_t length = at_word ? OperatorLength(rest) : 0;
    if (length > 0) {
      kept += rest.substr(0, length);
      if (rest.substr(length).starts_with(" <")) ++length;
    } else if (byte == '<' || byte == '(' || byte == '{' || byte == '[') {
      length = GroupLength(rest);
      const bool is_parameters = byte == '(' && !kept.ends_with(' ') && !kept.ends_with('.');
      if (length == 0 || (byte == '(' && kept.empty())) return plain;
      const std::string_view group = rest.substr(0, length);
      if (is_parameters) {
        has_parameters = true;
        rest.remove_prefix(std::exchange(length, 0));
        SkipQualifiers(rest);
      } else if (byte == '<') {
        kept += "<>";
      } else if (group.starts_with("{lambda") && group.find('#') != std::string::npos) {
        kept.append("{lambda").append(group.substr(group.rfind('#')));
      } else {
        kept += group;
      }
    } else {
      length = 1;
      kept += byte;
      if (byte == ' ' && !has_parameters) after_return_type = kept.size();
    }
    rest.remove_prefix(length);
  }
  // Only a template function's name comes with its return type.
  const bool has_return_type =
      has_parameters && kept.find("<>", after_return_type) != std::string::npos;
  return has_return_type ? kept.substr(after_return_type) : kept;
}

}  // namespace sampler
