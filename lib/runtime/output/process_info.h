#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "runtime/sampling/usage.h"
#include "runtime/sys/clock.h"
#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

// Who is being profiled. It is copied at load, since a host may overwrite its arguments.
struct ProcessInfo {
  pid_t pid = 0;
  pid_t parent_pid = 0;
  std::string program;
  std::vector<std::string> command;
  Address first_argument = 0;  // Where a program writes its title.
  std::string host;
  std::string run;
  std::string label;
  std::optional<std::int64_t> rank;
  int cores = 0;
  Nanoseconds start = 0;  // The profile's time 0.
  std::int64_t start_unix_us = 0;

  // The process that the user started, or an MPI rank; not one of their children.
  bool is_root = true;
  std::string run_folder;  // Where the run's first process started.
  mode_t file_mode = 0;

  // What children had used before this profile began. Empty if their time is not wanted.
  std::optional<Usage> earlier_children;
};

}  // namespace sampler::runtime
