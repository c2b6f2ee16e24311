// Sorts the words of a GCC or Clang command line by what they are for.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sampler::pragma {

using Words = std::vector<std::string>;

enum class Role : std::uint8_t {
  kCompiler,      // The compiler, and any launcher such as ccache before it.
  kSource,        // C or C++.
  kOtherInput,    // Objects, libraries, assembly.
  kLanguage,      // -x c
  kOutput,        // -o app
  kStage,         // -c, -S
  kNoCompiling,   // -E, -M, --version
  kSideEffect,    // Writes a dependency file or the like, or changes what -E prints.
  kPreprocessor,  // Must not be applied a second time to preprocessed text.
  kOption,        // Any other.
};

// An input, or an option with its value.
struct Argument {
  Role role = Role::kOption;
  Words words;
  std::string value;     // An input's path, or the value of -o or -x.
  std::string language;  // For an input: the -x in force, or empty if its extension decides.
};

struct SourceKind {
  bool is_cxx = false;
  bool is_preprocessed = false;
  bool is_header = false;
};

std::vector<Argument> ClassifyArguments(const Words& command);

// For an argument of Role::kSource.
SourceKind KindOf(const Argument& source);

bool IsStandardInput(const Argument& input);

}  // namespace sampler::pragma
