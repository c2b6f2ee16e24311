#include "runtime/probes/patch/gates.h"

#include <cpuid.h>

namespace sampler::runtime {

extern "C" {
bool sampler_has_xsave = false;  // Read by gates.S.
}

void PrepareGates() {
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  sampler_has_xsave = __get_cpuid(1, &eax, &ebx, &ecx, &edx) != 0 && (ecx & bit_OSXSAVE) != 0;
}

Address ResolveIndirectFunction(Address resolver) {
  return reinterpret_cast<Address (*)()>(resolver)();
}

Address LongJumpStackPointer(Address jump_buffer) {
  constexpr std::size_t kStackPointerIndex = 6;
  Address pointer = reinterpret_cast<const Address*>(jump_buffer)[kStackPointerIndex];
  asm("ror $17, %0; xor %%fs:0x30, %0" : "+r"(pointer));
  return pointer;
}

}  // namespace sampler::runtime
