// The profilers that the benchmark compares.
#pragma once

#include <string>
#include <vector>

#include "support/process.h"

namespace sampler::test {

struct Peer {
  std::string name;
  Arguments prefix;  // Runs the command that follows it under the profiler.

  Arguments Around(const Arguments& command) const;
};

// No profiler, yet behind `env` like the others.
Peer Plain();

// Every one that samples does so 250 times a second.
Peer SamplerWithWaits();
Peer SamplerCpuOnly();
Peer Gperftools();
Peer PerfWithDwarf();
Peer EmptyHandler();

// The floor of a start and an exit.
Peer LeastStart();

// Traces all functions of the program itself; those of a stripped one, it can't find.
Peer Uftrace();

}  // namespace sampler::test
