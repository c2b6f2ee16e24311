// What probes do at the entry of the functions that they watch for their own sake.
#pragma once

#include "runtime/patch/gates.h"
#include "runtime/probe/probe_list.h"

namespace sampler::runtime {

void RunWatch(Watch watch, GateFrame& frame);

}  // namespace sampler::runtime
