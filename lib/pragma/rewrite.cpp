#include "pragma/rewrite.h"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>

#include <algorithm>
#include <cstdint>

#include "pragma/lexer.h"
#include "pragma/mark.h"

namespace sampler::pragma {
namespace {

// What the code before a pragma lets follow.
enum class Place : std::uint8_t {
  kAnyStatements,  // In a block.
  kOneStatement,   // The body of an if, else, loop or OpenMP construct.
  kNoStatement,    // The middle of a declaration or an expression.
};

bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// Whether a pragma such as `omp parallel` applies to the next statement, unlike `omp barrier`.
bool GovernsNextStatement(std::string_view pragma_text) {
  Lexer words(pragma_text);
  if (!IsOneOf(words.Next(), {"omp", "acc"})) return false;
  std::string_view construct = words.Next();
  if (construct == "target") construct = words.Next();
  return !IsOneOf(construct,
                  {"barrier", "cancel", "cancellation", "declare", "depobj", "enter", "exit",
                   "flush", "scan", "taskwait", "taskyield", "threadprivate", "update", "wait"});
}

// Follows the tokens to know the Place after the last of them.
class PlaceTracker {
 public:
  Place place() const { return place_; }

  void Pass(std::string_view token) {
    const Place before_token = place_;
    if (IsOneOf(token, {";", "{", "}"})) {
      place_ = Place::kAnyStatements;
    } else if (IsOneOf(token, {")", "]", "else", "do"})) {
      place_ = Place::kOneStatement;
    } else if (token == ":") {
      // A label changes nothing: in `if (x) retry:` one statement is still to come.
      place_ = in_case_ || before_last_token_ != Place::kOneStatement ? Place::kAnyStatements
                                                                      : Place::kOneStatement;
    } else {
      place_ = Place::kNoStatement;
    }
    in_case_ = token == "case" || (in_case_ && !IsOneOf(token, {";", "{", "}"}));
    before_last_token_ = before_token;
  }

  void PassConstruct() { place_ = Place::kOneStatement; }

 private:
  Place place_ = Place::kAnyStatements;
  Place before_last_token_ = Place::kAnyStatements;
  bool in_case_ = false;
};

class Rewriter {
 public:
  Rewriter(std::string_view text, std::string_view file, bool is_cxx)
      : text_(text), lexer_(text), is_cxx_(is_cxx), file_(file), counted_to_(text.data()) {}

  Rewritten Run() && {
    for (std::string_view token = lexer_.Next(); !token.empty(); token = lexer_.Next()) {
      if (token.front() != '#') {
        places_.Pass(token);
      } else if (const std::optional<std::string_view> pragma = PragmaText(token)) {
        PassPragma(token, *pragma);
      } else {
        PassLineMarker(token);
      }
    }
    result_.text.append(text_.substr(copied_));
    return std::move(result_);
  }

 private:
  // # 12 "app.c" 1 3: the next line is line 12, and the flag 3 marks a system header.
  void PassLineMarker(std::string_view directive) {
    Lexer words(directive.substr(1));
    std::int64_t next_line = 0;
    if (!absl::SimpleAtoi(std::string(words.Next()), &next_line)) return;
    line_ = next_line - 1;
    counted_to_ = directive.data();
    const std::string_view quoted = words.Next();
    if (quoted.size() < 2) return;
    absl::CUnescape(std::string(quoted.substr(1, quoted.size() - 2)), &file_);
    in_system_header_ = words.Next() == "3" || words.Next() == "3";
  }

  void PassPragma(std::string_view directive, std::string_view text) {
    if (PragmaFamily(text) != kProfileFamily) {
      if (!in_system_header_) result_.has_other_pragmas = true;
      if (GovernsNextStatement(text)) places_.PassConstruct();
      return;
    }
    result_.has_marks = true;
    const absl::StatusOr<std::string> code = CodeFor(text);
    if (code.ok()) {
      Replace(directive, *code);
    } else {
      AddError(directive, code.status());
    }
  }

  absl::StatusOr<std::string> CodeFor(std::string_view text) const {
    SAMPLER_ASSIGN_OR_RETURN(const Mark mark, ParseMark(text));
    if (places_.place() == Place::kNoStatement || NextToken() == "else") {
      return Error("'#pragma profile' must stand where a statement could");
    }
    return places_.place() == Place::kOneStatement ? CallPrefix(mark, is_cxx_)
                                                   : CallStatement(mark, is_cxx_);
  }

  std::string_view NextToken() const {
    Lexer ahead = lexer_;
    std::string_view token = ahead.Next();
    while (token.starts_with('#')) token = ahead.Next();
    return token;
  }

  void Replace(std::string_view directive, std::string_view code) {
    const auto start = static_cast<std::size_t>(directive.data() - text_.data());
    result_.text.append(text_.substr(copied_, start - copied_)).append(code);
    copied_ = start + directive.size();
  }

  void AddError(std::string_view directive, const absl::Status& error) {
    line_ += std::count(counted_to_, directive.data(), '\n');
    counted_to_ = directive.data();
    result_.errors.push_back(absl::StrCat(file_, ":", line_, ": error: ", error.message()));
  }

  std::string_view text_;
  Lexer lexer_;
  bool is_cxx_;
  PlaceTracker places_;
  std::size_t copied_ = 0;
  Rewritten result_;

  std::string file_;
  bool in_system_header_ = false;
  std::int64_t line_ = 1;  // Of the character at `counted_to_`.
  const char* counted_to_;
};

}  // namespace

Rewritten RewritePragmas(std::string_view preprocessed, std::string_view file, bool is_cxx) {
  return Rewriter(preprocessed, file, is_cxx).Run();
}

}  // namespace sampler::pragma
