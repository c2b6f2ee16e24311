// Runs a program in our place: it gets our descriptors, our signal state and the signals sent to
// us.
#pragma once

#include <string>
#include <vector>

#include "launch/launch.h"

namespace sampler {

// `command` is its argv. `added` joins our own environment.
absl::StatusOr<Ending> RunChild(const std::string& program, std::vector<std::string> command,
                                const Environment& added);

}  // namespace sampler
