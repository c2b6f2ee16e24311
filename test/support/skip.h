// Says that a test can't run here.
//
//   if (geteuid() != 0) return Skip("Needs root, to be two users");
//
// The executable then lists the case as SKIPPED and, unless another failed, exits with the status
// that ctest shows as "Skipped". CI fails on a skip that test/expected_skips.txt doesn't list.
// Inside a SECTION, leave by its end and not by `return`, or Catch2 misses the sections after it.
#pragma once

#include <string>

namespace sampler::test {

void Skip(const std::string& reason);

}  // namespace sampler::test
