// For SAMPLER_COLLECT_IN: cuts a thread's totals down to its stays in the named functions.
#pragma once

#include "runtime/collector/live_thread.h"

namespace sampler::runtime {

// The part of `growth`, which is all that the thread used since the last call, that is collected.
Totals TakeCollectedPart(LiveThread& thread, const Totals& growth);

}  // namespace sampler::runtime
