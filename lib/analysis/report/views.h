// The views of a whole run. docs/commands.md shows each one, and lists its columns.
#pragma once

#include "analysis/profile/clock.h"
#include "analysis/profile/profile.h"
#include "analysis/view/table.h"

namespace sampler {

// The text of these tables may refer to the profile, which must outlive them.
Table ReportTable(const Profile& profile, Clock clock);
Table ThreadsTable(const Profile& profile, Clock clock);
Table CoresTable(const Profile& profile);
Table StatTable(const Profile& profile);
Table LocksTable(const Profile& profile);
Table PhasesTable(const Profile& profile, Clock clock);

// `rows` under the summary and the heading of the report.
Table WithReportHeading(const Profile& profile, Clock clock, Table rows);

}  // namespace sampler
