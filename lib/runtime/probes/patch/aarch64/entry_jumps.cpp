#include "runtime/probes/patch/entry_jumps.h"

#include "runtime/probes/patch/aarch64/assembly.h"

namespace sampler::runtime {

// A jump fits in the place of any one instruction.
std::vector<CodeBuffer> ConnectDetours(std::span<Detour> detours, const ModuleCode& /*module*/,
                                       const CodeSurvey& /*survey*/,
                                       std::vector<MovedCode>& /*origins*/) {
  std::vector<CodeBuffer> changes;
  for (Detour& detour : detours) {
    CodeBuffer jump(detour.entry);
    AddJump(detour.trampoline, jump);
    detour.connected = detour.free_bytes == kJumpBytes && jump.in_reach();
    if (detour.connected) changes.push_back(jump);
  }
  return changes;
}

}  // namespace sampler::runtime
