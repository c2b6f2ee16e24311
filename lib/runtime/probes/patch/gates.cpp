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

}  // namespace sampler::runtime
