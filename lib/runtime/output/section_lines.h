#pragma once

#include "runtime/recording/tally_table.h"

namespace sampler::runtime {

// Queues for stderr "-- [foo] cumulated time: 42.1s (1200 times)" for each section, in the order of
// first use, and a line for each kind of unpaired mark.
void QueueSectionLines(const TallyTable& tallies);

}  // namespace sampler::runtime
