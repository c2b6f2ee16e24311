// The views of a whole run. docs/commands.md shows each one, and lists its columns.
#pragma once

#include "analysis/measure/measure.h"

namespace sampler {

// The text of these sheets may refer to the profile, which must outlive them.
Sheet ReportSheet(const Profile& profile, const Measure& measure);
Sheet ThreadsSheet(const Profile& profile, const Measure& measure);
Sheet ProcessesSheet(const Profile& profile, const Measure& measure);
Sheet ProcessTreeSheet(const Profile& profile, const Measure& measure);
Sheet ProcessGroupsSheet(const Profile& profile, const Measure& measure);
Sheet CoresSheet(const Profile& profile, const Measure& measure);
Sheet StatSheet(const Profile& profile);
Sheet LocksSheet(const Profile& profile);
Sheet PhasesSheet(const Profile& profile, const Measure& measure);

// `rows` under the summary and the heading of the report.
Sheet WithReportHeading(const Profile& profile, const Measure& measure, Sheet rows);

}  // namespace sampler
