// Tells our unwinder, and the host's handlers of faults, what the instructions that probes added or
// moved stand for.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

// In this code, registers and stack are as they would be at `original`, but for BytesPushedByStub.
struct MovedCode {
  Address start = 0;
  Address end = 0;
  Address original = 0;
};

// The moved code of one module. Once published, it must stay for good.
struct MovedCodeTable {
  std::span<const MovedCode> entries;  // Sorted by address.
  std::atomic<bool> loaded = true;
  const MovedCodeTable* next = nullptr;
};

// One thread at a time. From the first on, the unwinder sees through return thunks too.
void PublishMovedCode(MovedCodeTable& table);

// Signal-safe. The entry that holds `pc`, and those after it in its table. Empty if there is none.
std::span<const MovedCode> MovedCodeFrom(Address pc);

}  // namespace sampler::runtime
