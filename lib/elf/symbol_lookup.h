// Names for addresses, with one pass over the symbol table for a whole batch.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "elf/elf_file.h"

namespace sampler::elf {

struct Owner {
  std::uint64_t start = 0;
  std::string symbol;  // Mangled. Empty if no symbol covers the address: never a neighbour's.
  std::vector<std::string> aliases;  // The first few other functions that were merged into it.
};

// For each of the sorted addresses, the function that it lies in. Without a symbol, `start` comes
// from the unwind tables or, failing that, is the address itself.
std::vector<Owner> FindFunctions(const ElfFile& file, std::span<const std::uint64_t> addresses);

// The same for variables.
std::vector<Owner> FindVariables(const ElfFile& file, std::span<const std::uint64_t> addresses);

}  // namespace sampler::elf
