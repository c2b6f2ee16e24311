// Names code that no symbol with a size covers. Hand-written assembly often gives none.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "elf/elf_file.h"
#include "elf/symbol_lookup.h"

namespace sampler::elf {

// For each of the sorted addresses. A symbol reaches as far as the unwind tables say or, where
// they are silent and no symbol can be missing, up to the next one.
std::vector<Owner> FindUnsizedFunctions(const ElfFile& file,
                                        std::span<const std::uint64_t> addresses);

}  // namespace sampler::elf
