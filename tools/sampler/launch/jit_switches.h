// Asks language runtimes to list their generated code in /tmp/perf-PID.map.
#pragma once

#include "launch/launch.h"

namespace sampler {

// Variables that every process of a run inherits. They keep the user's own options, which come last
// and so decide.
Environment JitSwitches();

}  // namespace sampler
