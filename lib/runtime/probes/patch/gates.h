// The passages between a probed function and our C++ code (gates.S). They keep every register,
// since GCC lets a caller rely on any that the function itself leaves alone.
#pragma once

#include <cstdint>

#include "runtime/arch/registers.h"
#include "runtime/sys/safe_read.h"

#if defined(__x86_64__)
#include "runtime/probes/patch/x86_64/gate_frame.h"
#else
#include "runtime/probes/patch/aarch64/gate_frame.h"
#endif

namespace sampler::runtime {

// To be called before any gate is used.
void PrepareGates();

// Runs an IFUNC's resolver as the loader does, and returns the version for this CPU.
Address ResolveIndirectFunction(Address resolver);

// The stack pointer that longjmp will restore. glibc keeps it scrambled.
Address LongJumpStackPointer(Address jump_buffer);

extern "C" {

// Stubs and return thunks jump to these.
void sampler_entry_gate();
void sampler_return_gate();

// The gates call these, which must touch no vector or x87 register. The first returns a return
// thunk to run the function under, or 0.
Address sampler_on_entry(GateFrame& frame);
void sampler_on_return(const GateFrame& frame);

// Called when an exception or a thread's exit unwinds a call that runs under a return thunk.
void sampler_on_unwind(Address stack_pointer);

// Signal-safe. Calls work(argument) on another stack, and keeps all vector and x87 state. That of
// SVE, which any system call destroys, also takes AroundSyscalls (gate_frame.h).
void sampler_call_aside(void (*work)(void*), void* argument, void* stack_top);
}

}  // namespace sampler::runtime
