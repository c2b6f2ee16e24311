// Whole files in and out, with errors that name the path and the cause.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>

#include "analysis/profile/status.h"

namespace sampler {

// Refuses a folder, and a file of more than `max_bytes`.
absl::StatusOr<std::ifstream> OpenFile(const std::string& path, std::int64_t max_bytes);

absl::StatusOr<std::string> ReadFile(const std::string& path);

// Writes under a temporary name and renames, so that a failure keeps the old file. An empty path
// or "-" is standard output. A device, a pipe or a link is written in place.
absl::Status WriteFile(const std::string& path, std::string_view bytes);

}  // namespace sampler
