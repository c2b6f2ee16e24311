// Sorts the profiles that `sampler trend` is given into revisions.
#pragma once

#include <string>
#include <vector>

#include "analysis/profile/status.h"

namespace sampler {

struct RevisionFiles {
  std::string label;
  std::vector<std::string> files;
};

// A file's revision is its SAMPLER_LABEL; else the folder that was named, if it is one of several
// paths; else the name of the first file of its run. Revisions keep the order of `paths`, except
// that those inside one folder, and files under their default names, go by the time of recording.
absl::StatusOr<std::vector<RevisionFiles>> FindRevisions(const std::vector<std::string>& paths);

}  // namespace sampler
