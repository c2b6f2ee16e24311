#pragma once

#include "runtime/sys/annotations.h"
#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

// Makes Go's runtime.exit, which stands a little before its signal handler, call _exit on a stack
// of ours. Does nothing unless the function has just the known bytes.
SAMPLER_SIGNAL_SAFE void DivertGoExit(Address go_signal_handler);

}  // namespace sampler::runtime
