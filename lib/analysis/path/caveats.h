// What would make a reader trust the critical path too far.
#pragma once

#include <string>

#include "analysis/profile/profile.h"

namespace sampler {

// Both append to profile.path_notes.
void AddPathCaveats(Profile& profile);
void NoteIdleEnd(Profile& profile, bool has_chosen_end);

std::string ThreadTitle(const Thread& thread);

}  // namespace sampler
