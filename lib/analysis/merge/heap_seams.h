// Where a process's phases come from different files, each file knows the blocks that are alive
// across the seam. This leaves every moment to one of them.
#pragma once

#include <span>

#include "analysis/merge/process_record.h"

namespace sampler {

void CutHeapAtSeams(const std::vector<ProcessRecord>& records, std::span<const ChosenPhase> phases);

}  // namespace sampler
