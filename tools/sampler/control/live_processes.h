// What /proc tells of running processes, and the way into their namespaces.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "analysis/profile/status.h"

namespace sampler {

// Nothing if the process has gone.
std::optional<pid_t> ParentOf(pid_t pid);

// The process itself first, if it exists.
std::vector<pid_t> TreeBelow(pid_t top);

// What the process takes for its pid, which differs in a PID namespace.
pid_t OwnPidOf(pid_t pid);

// Equal for processes that share their abstract sockets. Empty if we may not know.
std::string NetworkOf(pid_t pid);

// Our later sockets are made there. Where that takes the process's user namespace, as in a rootless
// container, we enter that too, for good.
absl::Status EnterNetworkOf(pid_t pid);

}  // namespace sampler
