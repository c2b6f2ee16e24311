// The stubs through which a file calls the functions of others. They have no symbols.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "elf/elf_file.h"

namespace sampler::elf {

struct PltStub {
  Extent extent;
  std::string symbol;  // "sin@plt"
};

// The stubs that hold any of the sorted addresses.
std::vector<PltStub> FindPltStubs(const ElfFile& file, std::span<const std::uint64_t> addresses);

// All of them.
std::vector<PltStub> ListPltStubs(const ElfFile& file);

}  // namespace sampler::elf
