// Writes a profile in the formats of other tools. docs/exports.md says what each one holds.
#pragma once

#include <string>
#include <vector>

#include "analysis/measure/measure.h"
#include "analysis/profile/status.h"

namespace sampler {

struct Export {
  std::string bytes;
  std::vector<std::string> notes;  // What the format could not carry.
};

absl::StatusOr<Export> ExportCallgrind(const Profile& profile, const Measure& measure);
absl::StatusOr<Export> ExportCsv(const Profile& profile, const Measure& measure);
absl::StatusOr<Export> ExportFolded(const Profile& profile, const Measure& measure);
absl::StatusOr<Export> ExportGmon(const Profile& profile, const Measure& measure);
absl::StatusOr<Export> ExportPprof(const Profile& profile, const Measure& measure);
absl::StatusOr<Export> ExportSpeedscope(const Profile& profile, const Measure& measure);
absl::StatusOr<Export> ExportSvg(const Profile& profile, const Measure& measure);
absl::StatusOr<Export> ExportTrace(const Profile& profile, const Measure& measure);

}  // namespace sampler
