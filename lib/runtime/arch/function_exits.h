// A function's frame, and the ways out of it other than returning.
// Only a CPU with a link register has these.
#pragma once

#include <vector>

#include "runtime/arch/machine_code.h"

namespace sampler::runtime {

struct Exits {
  struct Call {
    Address return_address = 0;
    CallSite site;
  };
  std::vector<Call> calls;
  std::vector<Address> jumps;  // The targets of tail calls.
  bool jumps_through_pointer = false;
};
Exits ReadExits(AddressRange function);

// The bytes that its prologue takes from the stack. Empty if the function may take more.
std::optional<std::size_t> ReadFixedFrameBytes(AddressRange function);

// Where a stub of a PLT, or one that lengthens a branch, leads. Other code leads to itself.
Address BeyondStubs(Address code);

}  // namespace sampler::runtime
