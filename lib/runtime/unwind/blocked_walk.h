#pragma once

#include "runtime/unwind/stack_walker.h"

namespace sampler::runtime {

// Walks the stack of a blocked thread, of whose registers the kernel shows neither rbp nor any
// other that a function must preserve. Returns whether it reached the root. For the collector.
bool WalkBlockedStack(StackWalker& walker, const Registers& innermost);

}  // namespace sampler::runtime
