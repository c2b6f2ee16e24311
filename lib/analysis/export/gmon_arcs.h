// The call counts that probes took, as the caller-callee arcs that gprof needs.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "analysis/profile/profile.h"

namespace sampler::exporting {

struct Arcs {
  // By an address in the caller and one in the callee.
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::int64_t> counts;
  std::vector<std::string> notes;
};

// A function's arcs add up to its exact count. Only the kept calls name a caller, so where not all
// were kept, the count is divided in their proportions.
Arcs FindArcs(const Profile& profile, Ref<Module> module);

}  // namespace sampler::exporting
