// Leaves a run with a handful of files, however many processes it had.
#pragma once

#include <string>
#include <vector>

#include "analysis/profile/status.h"
#include "launch/spool.h"

namespace sampler {

// Writes the spool's profiles to NAME.children.json, beside the first of `files`. If `may_remove`,
// and there are many, the files of children that have ended go into it too. Updates `files`.
absl::Status PackChildren(const Spool& spool, bool may_remove, std::vector<std::string>& files);

}  // namespace sampler
