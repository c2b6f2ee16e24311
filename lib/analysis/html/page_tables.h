// The large tables of a page, as columns that a browser takes without parsing. Their times are on
// one axis, which starts with each run's first process.
#pragma once

#include <vector>

#include "analysis/html/page.h"
#include "analysis/profile/profile.h"
#include "analysis/views/run/lock_kinds.h"

namespace sampler {

// Gives each thread that lacks samples for its time an empty row of [unsampled], which the page
// fills as FitSamplesToThreadTotals would.
void AddSpareSamples(Profile& profile);

// The type PackedSamples of page/data/format.js. `lock_kinds` gets what its lock_kind indexes.
void PackSamples(const Profile& profile, std::vector<const LockKind*>& lock_kinds,
                 std::vector<PageData>& data);

// The type Blocks of page/data/format.js.
void PackHeapBlocks(const Profile& profile, std::vector<PageData>& data);

}  // namespace sampler
