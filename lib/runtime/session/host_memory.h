#pragma once

namespace sampler::runtime {

// For the collector: does what mlockall(MCL_CURRENT) would do if the library weren't there. False
// if the host's own mappings exceed RLIMIT_MEMLOCK.
bool LockHostMemory(bool only_on_fault);

}  // namespace sampler::runtime
