// Works out which process this is, and its place in the run.
#pragma once

#include "runtime/session/launch.h"

namespace sampler::runtime {

// Fills in the process, exports SAMPLER_RUN, and queues the settings' problems unless a process
// before us did. Returns false for a child that is not to be profiled.
bool IdentifyProcess(Launch& launch);

// Sets the profile's time 0, and what came before sampling could begin.
void MarkStartOfProfile(Launch& launch);

// Allocates nothing: fork may have been called from a signal handler.
void IdentifyForkedChild(Launch& launch);

}  // namespace sampler::runtime
