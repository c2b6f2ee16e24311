#include "pragma/mark.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/substitute.h>

#include <algorithm>

#include "pragma/lexer.h"

namespace sampler::pragma {
namespace {

constexpr std::string_view kBlanks = " \t\r";

std::string_view Trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

bool IsAction(std::string_view word, const char* action) {
  return absl::EqualsIgnoreCase(std::string(word), action);
}

// GCC's preprocessor writes a letter outside ASCII as \U000000e9, which a literal reads back.
bool IsBareName(std::string_view name) {
  constexpr std::string_view kPunctuation = ".:/-";
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool is_escape = name.substr(i, 2) == "\\U" || name.substr(i, 2) == "\\u";
    const bool is_punctuation = kPunctuation.find(name[i]) != std::string_view::npos;
    if (!IsWordCharacter(name[i]) && !is_punctuation && !is_escape) return false;
  }
  return true;
}

bool IsQuotedName(std::string_view name) {
  return name.size() > 2 && name.front() == '"' && name.back() == '"' && Lexer(name).Next() == name;
}

}  // namespace

std::optional<std::string_view> PragmaText(std::string_view directive) {
  constexpr std::string_view kKeyword = "pragma";
  const std::string_view rest = Trimmed(directive.substr(1));
  if (PragmaFamily(rest) != kKeyword) return std::nullopt;
  return Trimmed(rest.substr(kKeyword.size()));
}

std::string_view PragmaFamily(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, IsWordCharacter)};
}

absl::StatusOr<Mark> ParseMark(std::string_view text) {
  const std::string_view words = Trimmed(text.substr(kProfileFamily.size()));
  const std::size_t last_blank = words.find_last_of(kBlanks);
  const std::string_view action = words.substr(last_blank + 1);
  const bool starts = IsAction(action, "start");
  if (last_blank == std::string_view::npos || (!starts && !IsAction(action, "stop"))) {
    return Error("expected '#pragma profile NAME start' or '#pragma profile NAME stop', found ",
                 "'#pragma ", std::string(text), "'");
  }
  const std::string_view name = Trimmed(words.substr(0, last_blank));
  if (IsQuotedName(name)) return Mark{std::string(name.substr(1, name.size() - 2)), starts};
  if (IsBareName(name)) return Mark{std::string(name), starts};
  return Error("a section's name is letters, digits and _ . : / -, or else a string in double ",
               "quotes; found '", std::string(name), "'");
}

// The same weak call as in sampler/sampler.h. Spelling it out at each pragma keeps all of it on the
// pragma's line for a debugger, and makes it valid in a C inline function too. Macros are gone by
// now, so the size of a va_list tells aarch64 from x86-64.
std::string CallStatement(const Mark& mark, bool is_cxx) {
  constexpr char kStatement[] =
      "if ($0) { void (*__sampler_call)(const char*, const void*) = 0; "
      "if (sizeof(__builtin_va_list) == 32) "
      R"(__asm__(".weak $1\n\tadrp %0, :got:$1\n\tldr %0, [%0, :got_lo12:$1]")"
      R"( : "=r"(__sampler_call)); else )"
      R"(__asm__(".weak $1\n\t{movq $1@GOTPCREL(%%rip), %0|mov %0, QWORD PTR [rip+$1@GOTPCREL]}")"
      R"( : "=r"(__sampler_call)); )"
      R"(if (__sampler_call) __sampler_call("$2", __builtin_frame_address(0)); } else {})";
  const char* at_run_time = is_cxx ? "!__builtin_is_constant_evaluated()" : "1";
  const char* function =
      mark.starts ? "sampler_runtime_section_start" : "sampler_runtime_section_stop";
  return absl::Substitute(kStatement, at_run_time, function, mark.name);
}

std::string CallPrefix(const Mark& mark, bool is_cxx) {
  return absl::StrCat("if (({ ", CallStatement(mark, is_cxx), " 0; })) {} else");
}

}  // namespace sampler::pragma
