// The commands that are most likely to tell more about a profile than its report did.
#pragma once

#include <string>
#include <vector>

#include "analysis/measure/measure.h"

namespace sampler {

struct NextStep {
  std::vector<std::string> words;  // After "sampler".
  std::string purpose;
};

// At most two.
std::vector<NextStep> NextSteps(const Profile& profile, const Measure& measure);

}  // namespace sampler
