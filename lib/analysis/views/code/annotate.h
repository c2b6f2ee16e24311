// `sampler annotate`: the time of each source line or instruction of a function or a file. The
// rows have the costliest first; the text keeps the order of the code.
#pragma once

#include <string>

#include "analysis/measure/measure.h"
#include "analysis/profile/status.h"
#include "analysis/render/sheet.h"
#include "analysis/symbolize/symbolize.h"

namespace sampler {

// The text shows `context_lines` on each side of a costly line.
absl::StatusOr<Sheet> SourceLinesSheet(const Profile& profile, const Measure& measure,
                                       const std::string& name, int context_lines);

absl::StatusOr<Sheet> InstructionsSheet(const Profile& profile, const Measure& measure,
                                        const std::string& name, Symbolizer& symbolizer);

}  // namespace sampler
