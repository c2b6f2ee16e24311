// Finds the caller of a blocked function that keeps its return address in the link register.
#pragma once

#include "runtime/unwind/blocked_walk.h"

namespace sampler::runtime {

// Goes on with a walk that ended in kNeedsLinkRegister. Returns whether it reached the root.
bool WalkOnFromLeaf(StackWalker& walker, const CallerHints& hints);

}  // namespace sampler::runtime
