// Chooses the part of the tree of stacks that is worth keeping for the sealed samples.
#pragma once

#include <vector>

#include "runtime/recording/sample_table.h"
#include "runtime/recording/stack_table.h"

namespace sampler::runtime {

// The heavy stacks are the `most` that have the most sealed time in and below them, to within a
// factor of two. Returns for each stack itself if it is one, else its nearest heavy caller or
// kNone.
std::vector<Index> NearestHeavyStacks(const StackTable& stacks, const SampleTable& samples,
                                      std::size_t most);

// For each location, whether it is the leaf of at least one part in `parts` of the sealed time.
std::vector<bool> HeavyLeaves(const StackTable& stacks, const SampleTable& samples,
                              std::size_t locations, std::size_t parts);

}  // namespace sampler::runtime
