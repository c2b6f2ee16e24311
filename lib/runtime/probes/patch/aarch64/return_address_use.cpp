#include "runtime/probes/patch/return_address_use.h"

#include "runtime/probes/patch/aarch64/assembly.h"

namespace sampler::runtime {

// Compilers strip its signature. Older ones just copy it, from the register or the frame record.
bool ReadsOwnReturnAddress(AddressRange function) {
  bool has_called = false;
  for (Address address = function.start; address < function.end; address += A64::kBytes) {
    const A64 instruction = ReadA64(address);
    const bool strips = instruction.word() == A64::kXpaclri ||
                        instruction.Matches(0xffffffe0, 0xdac143e0);  // xpaci
    const bool copies = !has_called && instruction.IsMove() && instruction.rm() == kLr;
    const bool loads = instruction.IsLoadAtOffset() && instruction.rn() == kFp &&
                       instruction.LoadOffset() == kWordBytes && instruction.rd() != kLr;
    if (strips || copies || loads) return true;
    has_called = has_called || instruction.IsBl() || instruction.IsBlr();
  }
  return false;
}

}  // namespace sampler::runtime
