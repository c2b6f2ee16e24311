// The passages between a probed function and our C++ code (gates.S). They keep every register,
// since GCC lets a caller rely on any that the function itself leaves alone.
#pragma once

#include <cstdint>

#include "runtime/arch/registers.h"
#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

// To be called before any gate is used.
void PrepareGates();

// The stack inside a gate, up to the probed function's return address.
struct GateFrame {
  Address rbp, r11, r10, r9, r8, rdi, rsi, rdx, rcx;
  Address resume;       // On entry: the function's moved first instruction.
  std::uint32_t probe;  // On entry: what the stub was made for.
  Address rax;
  Address return_address;

  Address first_argument() const { return rdi; }
  Address frame_pointer() const { return rbp; }

  // Where the return address lies. It is the same at a call's entry and at its return.
  Address slot() const { return reinterpret_cast<Address>(&return_address); }
};
static_assert(sizeof(GateFrame) == 13 * sizeof(Address));

// What a walk of the stack starts from.
inline Registers RegistersOfCaller(Address return_address, Address stack_pointer,
                                   Address frame_pointer) {
  Registers caller;
  caller.Set(kPc, return_address);
  caller.Set(kSp, stack_pointer);
  caller.Set(kFp, frame_pointer);
  return caller;
}

// Runs an IFUNC's resolver as the loader does, and returns the version for this CPU.
inline Address ResolveIndirectFunction(Address resolver) {
  return reinterpret_cast<Address (*)()>(resolver)();
}

// The stack pointer that longjmp will restore. glibc keeps it scrambled.
inline Address LongJumpStackPointer(Address jump_buffer) {
  constexpr std::size_t kStackPointerIndex = 6;
  Address pointer = reinterpret_cast<const Address*>(jump_buffer)[kStackPointerIndex];
  asm("ror $17, %0; xor %%fs:0x30, %0" : "+r"(pointer));
  return pointer;
}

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

// Signal-safe. Calls work(argument) on another stack, and keeps all vector and x87 state.
void sampler_call_aside(void (*work)(void*), void* argument, void* stack_top);
}

}  // namespace sampler::runtime
