// The page of a diff: what `sampler diff --format html` writes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/diff/diff.h"
#include "analysis/profile/profile.h"
#include "analysis/profile/status.h"

namespace sampler {

// The profiles are those that `diff` was made from.
absl::StatusOr<std::string> DiffPage(const Diff& diff, const Profile& old_profile,
                                     const Profile& new_profile,
                                     std::optional<double> fail_above_percent,
                                     const std::vector<std::string>& notes);

}  // namespace sampler
