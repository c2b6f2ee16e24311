// `sampler sections`: one row for each section's name, over all threads, phases and processes.
#pragma once

#include "analysis/profile/profile.h"
#include "analysis/render/sheet.h"

namespace sampler {

Sheet SectionsSheet(const Profile& profile);

}  // namespace sampler
