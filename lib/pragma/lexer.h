// Splits preprocessed C or C++ into tokens, just finely enough to tell a directive from the inside
// of a raw string and to see what stands on either side of it.
#pragma once

#include <cstddef>
#include <string_view>

namespace sampler::pragma {

class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}

  // The next token as a view into the text, or an empty one at the end. A directive is one token,
  // from its "#" to the end of its line. Punctuation comes one character at a time.
  std::string_view Next();

 private:
  char Peek(std::size_t ahead = 0) const;
  void SkipPast(std::string_view end);
  void SkipSpaceAndComments();
  void SkipQuoted();
  void SkipRawString();
  void SkipNumber();
  void SkipWordOrRawString();

  std::string_view text_;
  std::size_t position_ = 0;
};

bool IsWordCharacter(char character);

}  // namespace sampler::pragma
