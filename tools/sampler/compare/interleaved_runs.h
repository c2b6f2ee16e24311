// Runs two commands in turn under the library, for `sampler compare`.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "analysis/profile/status.h"

namespace sampler {

inline constexpr const char* kOldSide = "old";
inline constexpr const char* kNewSide = "new";

// Leaves the profiles in `folder`/old and `folder`/new. The commands read no input, and their
// output is shown only if one fails, which ends the series.
absl::Status RunInterleaved(const std::string& old_command, const std::string& new_command,
                            std::int64_t runs, const std::filesystem::path& folder);

}  // namespace sampler
