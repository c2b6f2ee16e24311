// `sampler callers`: where a function's time comes from and where it goes, by call site.
#pragma once

#include <string>

#include "analysis/measure/measure.h"
#include "analysis/profile/status.h"
#include "analysis/render/sheet.h"

namespace sampler {

// In a recursive stack, the caller is that of the outermost call and the callee that of the
// innermost. So the callers add up to the function's total time, and so do its own lines and
// callees.
absl::StatusOr<Sheet> CallersSheet(const Profile& profile, const Measure& measure,
                                   const std::string& pattern);

}  // namespace sampler
