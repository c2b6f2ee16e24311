// What probes do at the entry of the functions that they watch for their own sake.
#pragma once

#include "runtime/probes/hit/probe_list.h"
#include "runtime/probes/patch/gates.h"

namespace sampler::runtime {

void RunWatch(Watch watch, GateFrame& frame);

}  // namespace sampler::runtime
