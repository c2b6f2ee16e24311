#pragma once

#include <string>

#include "analysis/profile/status.h"
#include "analysis/render/sheet.h"

namespace sampler {

// The sheet as a plain table, in the order of one column: numbers from the largest, text from A,
// and unknown values last. `column` is a key, or what text shows for it: "self_s" or "self".
absl::StatusOr<Sheet> SortedBy(Sheet sheet, const std::string& column, bool reversed);

}  // namespace sampler
