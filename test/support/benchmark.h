// What the benchmarks share.
#pragma once

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <cstdio>
#include <functional>
#include <stdexcept>

#include "support/process.h"

namespace sampler::test {

// Throws unless the command succeeds.
inline Result MustRun(const Arguments& command, const RunOptions& options = {}) {
  Result result = Run(command, options);
  if (result.exit_code != 0) {
    throw std::runtime_error(absl::StrCat(absl::StrJoin(command, " "), " failed (status ",
                                          result.exit_code, ", signal ", result.signal, "):\n",
                                          result.err));
  }
  return result;
}

// Passes on the arguments without the program's name, and turns an exception into a message.
inline int BenchmarkMain(int argc, char** argv, const std::function<void(const Arguments&)>& run) {
  try {
    run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 1;
  }
}

}  // namespace sampler::test
