// What the reader must know about a profile, as far as it bears on what is shown.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/measure/measure.h"

namespace sampler {

// The notes of the processes, each once. `view` is a command's name.
std::vector<std::string> ProfileNotes(const Profile& profile, std::string_view view,
                                      const Measure& measure);

}  // namespace sampler
