// Finds the functions that moved together between two sides. What they share is the common factor,
// and every row is measured against them, which cancels the machine's speed in each run.
//
// The total would be a poor yardstick: when a function that takes 40% gets 20% slower, it would
// show +11%, and all the others -7%.
#pragma once

#include <set>
#include <string>

#include "analysis/diff/side.h"

namespace sampler::diffing {

struct Reference {
  std::set<std::string> functions;

  // Without those that may have changed by too little to be sure of. Such a change would shift
  // every other row, so an interval allows for what this yardstick says as well.
  std::set<std::string> beyond_doubt;
};

Reference ChooseReference(const Side& old_side, const Side& new_side);

}  // namespace sampler::diffing
