// Finds where code calls a function or takes its address. It decodes little, and sees too many.
#pragma once

#include <functional>
#include <string_view>

#include "elf/elf_file.h"

namespace sampler {

using ReferenceVisitor = std::function<void(std::uint64_t use, std::uint64_t target)>;

// `code` is the part of `file` from the address `start` on.
void ForEachPossibleReference(const elf::ElfFile& file, std::string_view code, std::uint64_t start,
                              const ReferenceVisitor& visit);

}  // namespace sampler
