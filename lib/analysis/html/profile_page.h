// The page of a profile: what `sampler html` writes.
#pragma once

#include <string>
#include <vector>

#include "analysis/measure/measure.h"
#include "analysis/profile/status.h"

namespace sampler {

struct ProfilePageOptions {
  // How the page starts. The reader can change both.
  const Measure* measure = AllMeasures().front();
  bool show_inlined = false;

  bool with_source = true;         // If not, source text that the profile holds is left out.
  std::vector<std::string> notes;  // Shown in the overview.
};

absl::StatusOr<std::string> ProfilePage(Profile profile, const ProfilePageOptions& options);

}  // namespace sampler
