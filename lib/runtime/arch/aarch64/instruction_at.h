#pragma once

#include "elf/a64.h"
#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

using elf::A64;

// Signal-safe. What can't be read is an undefined instruction.
inline A64 InstructionAt(Address address) {
  const bool is_aligned = address % A64::kBytes == 0;
  return {is_aligned ? SafeRead<std::uint32_t>(address).value_or(0) : 0, address};
}

}  // namespace sampler::runtime
