// `sampler processes`: each process's time, and how evenly the ranks of a job share it.
#pragma once

#include "analysis/measure/measure.h"
#include "analysis/profile/profile.h"
#include "analysis/render/sheet.h"

namespace sampler {

Sheet ProcessesSheet(const Profile& profile, const Measure& measure);

}  // namespace sampler
