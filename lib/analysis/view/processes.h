// `sampler processes`: each process's time, and how evenly the ranks of a job share it.
#pragma once

#include "analysis/profile/clock.h"
#include "analysis/profile/profile.h"
#include "analysis/view/table.h"

namespace sampler {

Table ProcessesTable(const Profile& profile, Clock clock);

}  // namespace sampler
