// A filter that was there before the library, as systemd's and Docker's are, can't be read. So a
// throwaway process tries our calls, and whatever it dies of is forbidden.
#pragma once

#include <optional>

namespace sampler::runtime {

// Costs one system call where there is no filter. Returns a call that is necessary and deadly.
std::optional<long> TryCallsUnderInheritedFilter(bool wants_perf_events);

}  // namespace sampler::runtime
