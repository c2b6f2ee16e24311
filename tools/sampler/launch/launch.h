// Runs a program under the library, and finds the profiles of its whole process tree.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/profile/status.h"

namespace sampler {

using Environment = std::map<std::string, std::string>;

struct Ending {
  int exit_code = 0;
  int signal = 0;  // Not 0 if a signal ended the program.
};

struct ProfiledRun {
  Ending ending;
  std::vector<std::string> files;  // The first process's first. Empty if no process wrote one.
};

// `settings` are added to our own environment. Fails, without running anything, if the library
// can't be loaded into the program. Signals sent to us meanwhile go to the program. `token` is the
// run's id, by default a new one.
absl::StatusOr<ProfiledRun> RunProfiled(const std::vector<std::string>& command,
                                        Environment settings, std::string token = "");

// Ends this process by the signal, so that its caller sees what the program's would have.
[[noreturn]] void DieBy(int signal);

}  // namespace sampler
