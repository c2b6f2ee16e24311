#pragma once

#include "runtime/unwind/stack_walker.h"

namespace sampler::runtime {

// What is known of a thread besides. Each is 0 if not.
struct CallerHints {
  Address thread_function = 0;
  Address link_register = 0;
};

// Walks the stack of a blocked thread, of whose registers the kernel shows neither the frame
// pointer, the link register nor any that a function must preserve. Returns whether it reached the
// root. For the collector.
bool WalkBlockedStack(StackWalker& walker, const Registers& innermost, const CallerHints& hints);

}  // namespace sampler::runtime
