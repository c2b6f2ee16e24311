// Takes a demangled function name apart. Uses nothing that the runtime can't: no exceptions,
// streams or locale.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sampler::base {

// The pieces of "void ns::Cache<K, V>::get<int>(K const&) const [clone .isra.0]". The return type,
// ABI tags and anonymous namespaces are left out, and so is every space that separates no words.
struct FunctionName {
  struct Part {
    std::string name;                // "Cache", "operator<<" or "{lambda()#1}"
    std::string template_arguments;  // "<K,V>"
    std::string arguments;           // "(K const&)"; in a scope if that is a function
    std::string qualifiers;          // "const"
  };
  std::vector<Part> parts;  // Outermost scope first; never empty.
  std::string clone;        // "[clone.isra.0]", or ".isra.0" in C
};

// Accepts any text. What is no C or C++ name, such as "virtual thunk to A::f()", is a single part.
FunctionName ParseFunctionName(std::string_view name);

// "ns::Cache::get" for the name above.
std::string PlainName(std::string_view name);

// "solve" for "solve.isra.0.cold", and "f(int)" for "f(int) [clone .part.0]".
std::string_view WithoutCloneSuffix(std::string_view name);

// Code that several functions share is called "f [or g]".
inline constexpr std::string_view kBeforeAliases = " [or ";
std::string_view WithoutAliases(std::string_view name);

// The trimmed, non-empty items of a comma-separated list of names. Commas in brackets, as in
// "map<K, V>::at", and that of "operator," separate nothing.
std::vector<std::string> SplitNameList(std::string_view list);

// Whether `letter` can be part of an identifier.
bool IsWordCharacter(char letter);

}  // namespace sampler::base
