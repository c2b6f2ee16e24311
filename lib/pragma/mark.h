// One `#pragma profile NAME start|stop`, and the code that stands in for it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "analysis/profile/status.h"

namespace sampler::pragma {

struct Mark {
  std::string name;  // As the inside of a string literal.
  bool starts = false;
};

// What follows "#pragma" in a directive; nothing if it is a directive of another kind.
std::optional<std::string_view> PragmaText(std::string_view directive);

// The first word of a pragma's text: "GCC", "omp", "profile".
std::string_view PragmaFamily(std::string_view text);

inline constexpr std::string_view kProfileFamily = "profile";

// Reads the text of a pragma of the profile family.
absl::StatusOr<Mark> ParseMark(std::string_view text);

// A statement that makes the call, on one line. It stands alone, with no declaration before it.
std::string CallStatement(const Mark& mark, bool is_cxx);

// The same for a place where just one statement may stand, such as after `if (x)`: it joins the
// statement that follows, so that this stays the body.
std::string CallPrefix(const Mark& mark, bool is_cxx);

}  // namespace sampler::pragma
