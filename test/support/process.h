// Runs programs for tests. A failure to start one, or a timeout, throws and so fails the test.
//
//   const Result result = Run({"ls", "-l"}, {.folder = temp.path(), .env = {{"LANG", "C"}}});
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "support/temp_folder.h"

namespace sampler::test {

using Arguments = std::vector<std::string>;

struct RunOptions {
  std::string folder;                      // The working folder; by default the test's.
  std::map<std::string, std::string> env;  // Added to the test's, which loses any SAMPLER_*.
  std::string input;                       // Standard input.
  std::chrono::seconds timeout{60};
  bool unprivileged = false;  // As the user "nobody", if the test runs as root.
  bool terminal = false;      // Both outputs go to one terminal, and come back in `out`.
};

struct Result {
  pid_t pid = 0;
  int exit_code = -1;  // -1 if a signal ended it.
  int signal = 0;
  std::string out;
  std::string err;
  double cpu_s = 0;   // By the kernel's accounting, with the children that it waited for.
  double user_s = 0;  // The part of it in user mode.
  std::int64_t peak_memory_kib = 0;
};

// A program running in the background. Destroying it kills the program's process group.
class Child {
 public:
  explicit Child(const Arguments& command, RunOptions options = {});
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  pid_t pid() const { return pid_; }
  void Signal(int signal) const;

  // Returns the standard output so far, once it contains `text`.
  std::string WaitForOutput(std::string_view text) const;

  Result Wait();

 private:
  std::string Output() const;

  RunOptions options_;
  std::string program_;
  TempFolder streams_;
  int terminal_ = -1;
  mutable std::string terminal_output_;
  pid_t pid_ = 0;
  bool ended_ = false;
};

Result Run(const Arguments& command, RunOptions options = {});

// Polls until `condition` holds. False if it still doesn't after `timeout`.
bool Eventually(const std::function<bool()>& condition,
                std::chrono::seconds timeout = std::chrono::seconds(20));

}  // namespace sampler::test
