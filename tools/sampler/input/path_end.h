// Where the critical path ends, by the flags.
#pragma once

#include <string>
#include <vector>

#include "analysis/filter/filter.h"

namespace sampler {

// Chooses the path of a profile that has none yet. Where --thread has to name its end, that is
// taken out of the filters.
absl::Status ChoosePathByFlags(const std::vector<std::string>& path_end, Filters& filters,
                               Profile& profile);

}  // namespace sampler
