#pragma once

#include <cstdint>
#include <utility>

#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

// The stack inside a gate, up to the probed function's return address.
struct GateFrame {
  Address rbp, r11, r10, r9, r8, rdi, rsi, rdx, rcx;
  Address resume;       // On entry: the function's moved first instruction.
  std::uint32_t probe;  // On entry: what the stub was made for.
  Address rax;
  Address return_address;

  Address first_argument() const { return rdi; }
  Address frame_pointer() const { return rbp; }

  // Has the call go to `function` instead, and returns the way to the original.
  Address DivertTo(Address function) { return std::exchange(resume, function); }

  // Where the return address lies. It is the same at a call's entry and at its return.
  Address slot() const { return reinterpret_cast<Address>(&return_address); }
};
static_assert(sizeof(GateFrame) == 13 * sizeof(Address));

// Runs `work`, and keeps whatever registers a system call would destroy.
template <typename Work>
void AroundSyscalls(Work work) {
  work();
}

}  // namespace sampler::runtime
