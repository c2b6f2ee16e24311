// `sampler trend`: the time of sections and top functions over several revisions.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analysis/diff/diff.h"
#include "analysis/profile/profile.h"
#include "analysis/render/sheet.h"

namespace sampler {

struct Revision {
  std::string label;
  Profile profile;  // All its runs, merged.
};

// A row for each name and revision. It follows the whole run, every section and probed function,
// and the `functions` that take the most time in any revision. Revisions come oldest first.
Sheet TrendSheet(const std::vector<Revision>& revisions, const DiffOptions& options,
                 std::size_t functions);

}  // namespace sampler
