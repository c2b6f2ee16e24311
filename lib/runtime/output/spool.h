// Where a child without samples leaves its profile under `sampler run`, in place of a file.
#pragma once

#include <string_view>

#include "runtime/sys/descriptor.h"

namespace sampler::runtime {

// For appending. Not open if the run has none, or it is gone, full or out of this process's reach.
Descriptor OpenSpool(std::string_view run);

}  // namespace sampler::runtime
