#include "analysis/profile/heap_blocks.h"

namespace sampler {

void HoldBlocksOver(Profile& profile, const std::vector<bool>& kept_phases) {
  std::vector<Index> next_kept(profile.phases.size());
  std::vector<Index> next_of_process(profile.processes.size(), kNone);
  for (auto phase = static_cast<Index>(next_kept.size()); phase-- > 0;) {
    Index& next = next_of_process[profile.phases[phase].process];
    if (kept_phases[phase]) next = phase;
    next_kept[phase] = next;
  }
  for (HeapBlock& block : profile.heap_blocks) {
    const Index phase = next_kept[block.phase];
    if (phase == kNone || kept_phases[block.phase]) continue;
    if (!OutlivesMoment(block, profile.phases[phase].start_ns)) continue;
    block.phase = phase;
    block.held_over = true;
  }
}

}  // namespace sampler
