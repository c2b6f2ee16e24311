#include "pragma/lexer.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>

namespace sampler::pragma {
namespace {

bool IsRawStringPrefix(std::string_view word) {
  return word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R";
}

}  // namespace

bool IsWordCharacter(char character) {
  constexpr unsigned char kFirstNonAscii = 0x80;
  const auto byte = static_cast<unsigned char>(character);
  return absl::ascii_isalnum(byte) || byte == '_' || byte == '$' || byte >= kFirstNonAscii;
}

std::string_view Lexer::Next() {
  SkipSpaceAndComments();
  if (position_ >= text_.size()) return {};
  const std::size_t start = position_;
  const char first = Peek();
  if (first == '#') {
    position_ = std::min(text_.find('\n', position_), text_.size());
  } else if (first == '"' || first == '\'') {
    SkipQuoted();
  } else if (absl::ascii_isdigit(first)) {
    SkipNumber();
  } else if (IsWordCharacter(first)) {
    SkipWordOrRawString();
  } else {
    ++position_;
  }
  return text_.substr(start, position_ - start);
}

char Lexer::Peek(std::size_t ahead) const {
  return position_ + ahead < text_.size() ? text_[position_ + ahead] : '\0';
}

void Lexer::SkipPast(std::string_view end) {
  const std::size_t found = text_.find(end, position_);
  position_ = found == std::string_view::npos ? text_.size() : found + end.size();
}

void Lexer::SkipSpaceAndComments() {
  while (true) {
    if (absl::ascii_isspace(Peek())) {
      ++position_;
    } else if (Peek() == '/' && Peek(1) == '/') {
      SkipPast("\n");
    } else if (Peek() == '/' && Peek(1) == '*') {
      position_ += 2;
      SkipPast("*/");
    } else {
      return;
    }
  }
}

void Lexer::SkipQuoted() {
  const char quote = text_[position_++];
  while (position_ < text_.size() && Peek() != quote && Peek() != '\n') {
    position_ += Peek() == '\\' ? 2 : 1;
  }
  if (Peek() == quote) ++position_;
}

void Lexer::SkipRawString() {
  const std::size_t delimiter = position_ + 1;
  SkipPast("(");
  SkipPast(
      absl::StrCat(")", std::string(text_.substr(delimiter, position_ - 1 - delimiter)), "\""));
}

// The apostrophe in 1'000 opens no character literal.
void Lexer::SkipNumber() {
  while (IsWordCharacter(Peek()) || Peek() == '.' || (Peek() == '\'' && IsWordCharacter(Peek(1)))) {
    ++position_;
  }
}

void Lexer::SkipWordOrRawString() {
  const std::size_t start = position_;
  while (IsWordCharacter(Peek())) ++position_;
  if (Peek() == '"' && IsRawStringPrefix(text_.substr(start, position_ - start))) SkipRawString();
}

}  // namespace sampler::pragma
