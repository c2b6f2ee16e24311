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
  std::vector<bool> inlined_probes;

  // What the profile was read from, and with which flags. The page's command line starts so.
  std::vector<std::string> paths;
  std::vector<std::vector<std::string>> flags;
};

absl::StatusOr<std::string> ProfilePage(Profile profile, const ProfilePageOptions& options);

}  // namespace sampler
