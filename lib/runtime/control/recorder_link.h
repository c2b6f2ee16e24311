// The collector's end of `sampler record` (format/control_protocol.h).
#pragma once

#include <string_view>

#include "runtime/sys/descriptor.h"

namespace sampler::runtime {

// Not open unless this process's user, or root, is recording the run. A write to it gives up if the
// recorder doesn't read.
Descriptor ConnectToRecorder(std::string_view run);

enum class RecorderWord { kNothing, kBegin, kEnd };

// Never waits.
RecorderWord ReadFromRecorder(const Descriptor& link);

}  // namespace sampler::runtime
