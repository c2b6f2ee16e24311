// The views of the code, which docs/drilldown.md shows. A sheet's text may refer to the profile.
#pragma once

#include "analysis/measure/measure.h"
#include "analysis/profile/status.h"
#include "analysis/symbolize/symbolize.h"
#include "analysis/views/code/call_tree.h"

namespace sampler {

Sheet TreeSheet(const Profile& profile, const Measure& measure, const TreeOptions& options);

// In a recursive stack, the caller is that of the outermost call and the callee that of the
// innermost. So the callers add up to the function's total, and so do its own lines and callees.
absl::StatusOr<Sheet> CallersSheet(const Profile& profile, const Measure& measure,
                                   const std::string& pattern);

// `sampler annotate`. The rows have the costliest first; the text keeps the order of the code, and
// shows `context_lines` on each side of a costly line.
absl::StatusOr<Sheet> SourceLinesSheet(const Profile& profile, const Measure& measure,
                                       const std::string& name, int context_lines);
absl::StatusOr<Sheet> InstructionsSheet(const Profile& profile, const Measure& measure,
                                        const std::string& name, Symbolizer& symbolizer);

// A row for each frame of stacks drawn in proportion to their weight. The same seed draws the same
// stacks from the same profile, on any machine.
Sheet RandomStacksSheet(const Profile& profile, const Measure& measure, std::int64_t count,
                        std::int64_t seed);

enum class Grouping : std::uint8_t { kLine, kFile, kModule };

// Self and total of each group, the largest self first; the summary is left empty. Code whose group
// is unknown falls back to the next larger thing that is known, so all weight is shown.
Sheet GroupsSheet(const Profile& profile, const Measure& measure, Grouping grouping);

// A profile whose functions are the groups, for a view that knows only functions.
Profile GroupsAsFunctions(Profile profile, Grouping grouping);

}  // namespace sampler
