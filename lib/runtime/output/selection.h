// The part of a recording that one file holds: some phases, and only what their samples refer to.
#pragma once

#include "runtime/recording/recording.h"

namespace sampler::runtime {

// A step keeps only the reason. This adds the wait if it is new, so it must come before a
// Selection.
inline Index WaitOf(const PathStep& step, Recording& recording) {
  return step.reason == kNone ? kNone : recording.waits.Add({.reason = step.reason});
}

struct Selection {
  // The phases from `first_phase` to the current one. All locations must have their names.
  Selection(Recording& recording, Index first_phase);

  Index first_phase;
  Index first_account;
  std::size_t first_row;
  Subset threads;
  Subset waits;
  Subset locks;
  Subset stacks;
  Subset locations;
  Subset functions;
  Subset modules;
  Subset sections{kSectionIds};
  Subset section_sets;
  Subset modes{static_cast<std::size_t>(CpuMode::kEnd)};
  Subset probes{g_probes.size()};
  bool has_heap_rows = false;

 private:
  void UseStack(Recording& recording, Index stack);
  void UseProbes(Recording& recording);
  void UseSectionSet(const Recording& recording, Index set);
};

}  // namespace sampler::runtime
