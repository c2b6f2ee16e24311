// The code that runs before a probed function's first instruction. Each of these adds a stub for
// ModulePatch, and returns the address at which it is entered.
#pragma once

#include <cstdint>

#include "runtime/probes/patch/code_buffer.h"
#include "runtime/probes/patch/redirect.h"

namespace sampler::runtime {

// Where a stub finds its thread's counters.
struct CounterPlace {
  const void* table_pointer;  // The calling thread's copy of an initial-exec thread_local.
  std::uint32_t count_at;     // Offsets of two 64-bit integers in the table.
  std::uint32_t countdown_at;
  AddressRange excluded_callers;  // May be empty.
};

// Hands every call to sampler_on_entry.
Address AddGateStub(std::uint32_t probe, CodeBuffer& code);

// Counts the call itself. Only if the thread has no table, its countdown runs out or the caller is
// an excluded one does the call go, uncounted, to sampler_on_entry.
Address AddCountingStub(std::uint32_t probe, const CounterPlace& place, CodeBuffer& code);

// Jumps to the replacement, for which the code after the stub is the original. Another stub may
// run on into this one.
Address AddRedirectStub(const Redirect& redirect, CodeBuffer& code);

// One of return_thunks.h, whose return address is kept at `owner`.
void AddReturnThunk(Address owner, CodeBuffer& code);

// What a thunk, or the stub from `start` on, has on the stack at `pc`.
SAMPLER_SIGNAL_SAFE std::size_t BytesPushedByThunk(Address pc);
SAMPLER_SIGNAL_SAFE std::size_t BytesPushedByStub(Address start, Address pc);

}  // namespace sampler::runtime
