// What the replacements call once they have something to tell. Both keep errno and all registers
// that the host may watch, and take little of its stack.
#pragma once

#include "runtime/allocations/heap_events.h"
#include "runtime/sys/annotations.h"

namespace sampler::runtime {

// Adds the calling thread, with its stack and sections.
SAMPLER_SIGNAL_SAFE void SendWithStack(const HeapEvent& event);

// Returns what SendHeapEvent does.
SAMPLER_SIGNAL_SAFE Nanoseconds SendWithoutStack(const HeapEvent& event);

// Returns false without memory.
bool ReserveHeapWalks();

}  // namespace sampler::runtime
