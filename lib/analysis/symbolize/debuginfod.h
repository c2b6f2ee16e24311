// Downloads debug files from the servers in DEBUGINFOD_URLS, through libdebuginfod and its cache.
// That library brings curl and some thirty others, and so is loaded only when the variable is set.
#pragma once

#include <string>

#include "analysis/profile/status.h"

namespace sampler {

// The path of the file. Empty if no server is named, or none has it.
absl::StatusOr<std::string> FetchDebugFile(const std::string& build_id);

}  // namespace sampler
