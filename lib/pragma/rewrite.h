// Turns the profile pragmas of a preprocessed source into calls. Every line keeps its number.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sampler::pragma {

struct Rewritten {
  std::string text;
  bool has_marks = false;
  bool has_other_pragmas = false;  // Outside system headers, so that the compiler may warn of them.
  std::vector<std::string> errors;  // As a compiler writes them: "app.c:7: error: ...".
};

// `file` names the source in errors until a line marker says otherwise.
Rewritten RewritePragmas(std::string_view preprocessed, std::string_view file, bool is_cxx);

}  // namespace sampler::pragma
