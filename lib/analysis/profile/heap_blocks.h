// The lives of the sampled blocks. A block belongs to the first phase in which it is alive.
#pragma once

#include <algorithm>
#include <vector>

#include "analysis/profile/profile.h"

namespace sampler {

inline bool IsHeapProfiled(const Process& process) { return process.heap_every_bytes > 0; }

inline bool HasHeap(const Profile& profile) {
  return std::ranges::any_of(profile.processes, IsHeapProfiled);
}

inline bool OutlivesMoment(const HeapBlock& block, Nanoseconds time_ns) {
  return block.freed_ns == 0 || block.freed_ns > time_ns;
}

// From when the profile knows of it.
inline Nanoseconds StartOfLife(const Profile& profile, const HeapBlock& block) {
  return std::max(block.born_ns, profile.phases[block.phase].start_ns);
}

inline bool IsAliveAt(const Profile& profile, const HeapBlock& block, Nanoseconds time_ns) {
  return StartOfLife(profile, block) <= time_ns && OutlivesMoment(block, time_ns);
}

// Before the other phases are removed: gives each of their blocks to the next kept phase, if it is
// still alive there.
void HoldBlocksOver(Profile& profile, const std::vector<bool>& kept_phases);

}  // namespace sampler
