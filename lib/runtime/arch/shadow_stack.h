#pragma once

#include <cstdint>

namespace sampler::runtime {

// Whether the CPU checks each return of this thread against the call that it made.
inline bool HasHardwareShadowStack() {
  std::uint64_t pointer = 0;
  asm volatile("rdsspq %0" : "+r"(pointer));  // Does nothing without one.
  return pointer != 0;
}

}  // namespace sampler::runtime
