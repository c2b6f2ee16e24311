// `sampler sections`: one row for each section's name, over all threads, phases and processes.
#pragma once

#include "analysis/profile/profile.h"
#include "analysis/view/table.h"

namespace sampler {

Table SectionsTable(const Profile& profile);

}  // namespace sampler
