// What code may assume about a profile that was read.
#pragma once

#include "analysis/profile/profile.h"
#include "analysis/profile/status.h"

namespace sampler {

// Checks that every index is in range, that each stack's parent comes before it, that no time or
// count is negative, that the amounts of each table add up within 62 bits, and that the
// samples of each phase and state add up exactly to thread_totals.
absl::Status Validate(const Profile& profile);

// The same without the last rule, which a profile no longer meets once samples are filtered out.
absl::Status ValidateStructure(const Profile& profile);

}  // namespace sampler
