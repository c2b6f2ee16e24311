#pragma once

#include "runtime/collector/live_thread.h"

namespace sampler::runtime {

// Keeps the threads' timers within our share of RLIMIT_SIGPENDING. When there are too few, it
// moves them from idle threads to busy ones.
void ShareOutTimers(LiveThreads& threads);

}  // namespace sampler::runtime
