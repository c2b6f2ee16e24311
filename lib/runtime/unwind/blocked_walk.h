#pragma once

#include "runtime/unwind/stack_walker.h"

namespace sampler::runtime {

// Walks the stack of a blocked thread, of whose registers the kernel shows neither the frame
// pointer, the link register nor any that a function must preserve. Returns whether it reached the
// root. `thread_function` is what the thread was started with, or 0. For the collector.
bool WalkBlockedStack(StackWalker& walker, const Registers& innermost, Address thread_function);

}  // namespace sampler::runtime
