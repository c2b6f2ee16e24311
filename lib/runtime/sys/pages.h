// Address space for the runtime, taken so that a host under a limit keeps nearly all its room.
#pragma once

#include <cstddef>

#include "runtime/sys/annotations.h"

namespace sampler::runtime {

// Sets aside the little that lets profiling go on after the host has limited its address space.
void ReserveSparePages();

// Zeroed pages, or null if they would take more than our share of the host's limit.
SAMPLER_SIGNAL_SAFE void* MapPages(std::size_t bytes);
SAMPLER_SIGNAL_SAFE void UnmapPages(void* pages, std::size_t bytes);

// A read-only view of a file, within the same share. Null on failure.
const void* MapFile(int descriptor, std::size_t bytes);

// Gives the memory back and keeps the addresses, which then read as zero.
SAMPLER_SIGNAL_SAFE void DiscardPages(void* pages, std::size_t bytes);

// The host has asked the kernel to lock new mappings, and ours must not use up its limit.
void KeepNewPagesUnlocked();

// How much the runtime may map in all: unlimited, unless the host's address space is limited.
SAMPLER_SIGNAL_SAFE std::size_t MappingAllowance();

}  // namespace sampler::runtime
