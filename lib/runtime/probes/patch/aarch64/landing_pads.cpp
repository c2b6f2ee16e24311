#include "runtime/probes/patch/landing_pads.h"

#include <sys/auxv.h>

#include "runtime/probes/patch/aarch64/assembly.h"

namespace sampler::runtime {

std::size_t LandingPadBytes(Address entry) {
  const A64 first = ReadA64(entry);
  const bool signs = first.word() == A64::kPaciasp || first.word() == A64::kPacibsp;
  return signs || first.IsBti() ? A64::kBytes : 0;
}

void AddUndoOfLandingPad(Address entry, CodeBuffer& code) {
  const std::uint32_t first = ReadA64(entry).word();
  if (first == A64::kPaciasp) code.AddValue(A64::kAutiasp);
  if (first == A64::kPacibsp) code.AddValue(A64::kAutibsp);
}

// The constants are newer than the oldest headers that we build with.
int GuardOfCode(Address bias, std::span<const ElfW(Phdr)> headers) {
  constexpr ElfW(Word) kPropertySegment = 0x6474e553;
  constexpr std::uint32_t kFeatureProperty = 0xc0000000;
  constexpr std::uint32_t kBtiFeature = 1;
  constexpr unsigned long kBtiCapability = 1UL << 17U;
  constexpr int kBtiProtection = 0x10;
  struct Property {
    std::uint32_t type, bytes, value;
  };
  if ((getauxval(AT_HWCAP2) & kBtiCapability) == 0) return 0;
  for (const ElfW(Phdr) & header : headers) {
    if (header.p_type != kPropertySegment) continue;
    const Address note = bias + header.p_vaddr;
    Address place = note + sizeof(ElfW(Nhdr)) + sizeof "GNU";
    while (place + sizeof(Property) <= note + header.p_memsz) {
      const auto property = ReadCode<Property>(place);
      if (property.type == kFeatureProperty)
        return (property.value & kBtiFeature) != 0 ? kBtiProtection : 0;
      place +=
          offsetof(Property, value) + (property.bytes + kWordBytes - 1) / kWordBytes * kWordBytes;
    }
  }
  return 0;
}

}  // namespace sampler::runtime
