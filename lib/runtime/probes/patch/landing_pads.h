// In code that is built with branch protection, an indirect call must land on a marked instruction.
// A probe leaves that where it is, and its jump comes next. Linux enforces this only on aarch64.
#pragma once

#include <link.h>

#include <span>

#include "runtime/probes/patch/code_buffer.h"

namespace sampler::runtime {

// 0 if the function begins with none.
std::size_t LandingPadBytes(Address entry);

// Some pads also sign the return address. This takes that back, for the pad's copy to do again.
void AddUndoOfLandingPad(Address entry, CodeBuffer& code);

// What the loader has added to the protection of the module's code, for it to be enforced.
int GuardOfCode(Address bias, std::span<const ElfW(Phdr)> headers);

}  // namespace sampler::runtime
