// What tests know about inlined.cpp.
#pragma once

#include <fstream>
#include <stdexcept>
#include <string>

#include "support/product.h"

namespace sampler::test {

// The program's argument, for about half a second of work.
inline constexpr const char* kUnitsOfWork = "12";
inline constexpr const char* kGrind = "shapes::Grind(long)";

inline std::string InlinedSourcePath() { return SourcePath("test/e2e/symbols/inlined.cpp"); }

// The number, as text, of the line with this comment.
inline std::string LineOf(const std::string& comment) {
  std::ifstream source(InlinedSourcePath());
  std::string line;
  for (int number = 1; std::getline(source, line); ++number) {
    if (line.ends_with("// " + comment)) return std::to_string(number);
  }
  throw std::runtime_error("no line has the comment " + comment);
}

}  // namespace sampler::test
