// A temporary folder, and the compiler runs that use it. While it exists, a signal that would end
// the launcher is held back, so that the folder is removed first. The compilers still get theirs.
#pragma once

#include <csignal>
#include <string>
#include <string_view>

#include "analysis/profile/status.h"
#include "pragma/arguments.h"

namespace sampler::pragma {

// Files for a command's standard streams. An empty name leaves the launcher's own.
struct Streams {
  std::string in;
  std::string out;
  std::string err;
};

class Workspace {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  // Writes a file, in a folder of its own so that names may repeat, and returns its path.
  absl::StatusOr<std::string> Add(const std::string& name, std::string_view contents = "");

  // The command's exit code, or as in a shell 128 plus the signal that ended it.
  absl::StatusOr<int> Run(const Words& command, const Streams& streams) const;

 private:
  sigset_t original_mask_{};
  std::string folder_;
  int files_ = 0;
};

}  // namespace sampler::pragma
