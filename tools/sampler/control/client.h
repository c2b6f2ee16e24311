// The command's end of the control socket (format/control_protocol.h).
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/profile/status.h"

namespace sampler {

struct ProcessStatus {
  std::int64_t pid = 0;
  std::string program;
  std::string state;
  std::int64_t phase = 0;
  std::string phase_name;
  std::int64_t snapshots = 0;
  std::int64_t threads = 0;
  std::int64_t samples = 0;
  std::int64_t elapsed_ns = 0;
  std::string output;
  std::string file;  // Of the snapshot that was asked for.
};

// Returns once the process has carried the request out.
absl::StatusOr<ProcessStatus> SendControlRequest(std::int64_t pid, std::string_view request);

// The run's processes that are alive and have a socket yet. It asks none of them.
std::vector<std::int64_t> ProcessesOfRun(std::string_view run);

// Every profiled process that lets this user control it, by pid.
std::vector<ProcessStatus> ListProfiledProcesses();

}  // namespace sampler
