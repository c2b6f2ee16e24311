// Records a stretch of time in a running process and its descendants (format/control_protocol.h).
#pragma once

#include <sys/types.h>

#include <functional>

#include "analysis/profile/profile.h"
#include "analysis/profile/status.h"

namespace sampler {

// Called several times a second. The window ends once it returns false.
using WindowGoesOn = std::function<bool(Nanoseconds elapsed_ns, std::int64_t processes)>;

// Its status is NotFound if no process of the tree has the library. What is missing from the
// profile is told in a note of its first process.
absl::StatusOr<Profile> RecordWindow(pid_t top, Nanoseconds length_ns, const WindowGoesOn& goes_on);

}  // namespace sampler
