// x86_64/gate_frame.h explains each name.
#pragma once

#include <array>
#include <cstdint>

#include "runtime/arch/registers.h"

extern "C" {
void sampler_pop_and_jump();
void sampler_call_keeping_sve(void (*work)(void*), void* argument);
[[gnu::visibility("hidden")]] extern bool sampler_has_sve;
}

namespace sampler::runtime {

struct GateFrame {
  Address fp;
  Address return_address;
  std::array<Address, kX16> low_registers;
  Address x18;
  Address flags;
  Address way_back;  // On entry: where the stub takes the next two back from the stack.
  std::uint32_t probe;
  Address x16;
  Address x17;

  Address first_argument() const { return low_registers[kX0]; }
  Address frame_pointer() const { return fp; }

  Address DivertTo(Address function) {
    const Address original = way_back + sizeof(std::uint32_t);
    way_back = AddressOf(&sampler_pop_and_jump);
    x16 = function;
    return original;
  }

  Address slot() const { return SlotBelow(AddressOf(this + 1)); }
};
static_assert(sizeof(GateFrame) == 192, "FRAME_BYTES in gates.S");

template <typename Work>
void AroundSyscalls(Work work) {
  if (!sampler_has_sve) return work();
  sampler_call_keeping_sve(
      [](void* erased) __attribute__((flatten)) { (*static_cast<Work*>(erased))(); }, &work);
}

}  // namespace sampler::runtime
