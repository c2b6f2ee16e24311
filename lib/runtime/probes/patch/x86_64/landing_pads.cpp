#include "runtime/probes/patch/landing_pads.h"

namespace sampler::runtime {

std::size_t LandingPadBytes(Address /*entry*/) { return 0; }

void AddUndoOfLandingPad(Address /*entry*/, CodeBuffer& /*code*/) {}

int GuardOfCode(Address /*bias*/, std::span<const ElfW(Phdr)> /*headers*/) { return 0; }

}  // namespace sampler::runtime
