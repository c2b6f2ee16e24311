// What would make a reader trust the critical path too far.
#pragma once

#include <string>

#include "analysis/profile/profile.h"

namespace sampler {

// Appends to profile.path_notes.
void AddPathCaveats(Profile& profile, bool has_chosen_end);

std::string ThreadTitle(const Thread& thread);

}  // namespace sampler
