#pragma once

#include <cstdint>

namespace sampler::runtime {

// Whether the CPU checks each return of this thread against the call that it made.
inline bool HasHardwareShadowStack() {
#if defined(__x86_64__)
  std::uint64_t pointer = 0;
  asm volatile("rdsspq %0" : "+r"(pointer));  // Does nothing without one.
  return pointer != 0;
#else
  register std::uint64_t missing asm("x16") = 1;
  asm volatile("hint 40" : "+r"(missing));  // chkfeat, which clears the bit if there is one.
  return missing == 0;
#endif
}

}  // namespace sampler::runtime
