// From symbols to names as their authors wrote them: C++, Rust and Fortran.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "base/name_pattern.h"

namespace sampler::elf {

// The demangler needs stack in proportion to a symbol's length. Longer symbols stay as they are.
inline constexpr std::size_t kLongestSymbol = 16384;
inline constexpr std::size_t kStackForLongestSymbol = std::size_t{6} << 20;
inline constexpr std::size_t kLongestSymbolOnSmallStack = 1024;

// The symbol itself if it is not mangled, or can't be read. Rust's hashes are left out.
std::string Demangle(const std::string& symbol, std::size_t longest = kLongestSymbol);

// "f [or g]", for the code of `symbol` that is also that of the `aliases`.
std::string NameOfSharedCode(const std::string& symbol, std::span<const std::string> aliases,
                             std::size_t longest = kLongestSymbol);

// Whether the pattern fits a function's name or its symbol, also as tools spell that which know
// only C++: Rust with its hash, Fortran mangled, and an OpenMP region as a clone.
bool MatchesSymbol(const base::NamePattern& pattern, const std::string& name,
                   const std::string& symbol);

}  // namespace sampler::elf
