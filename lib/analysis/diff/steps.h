// Finds the revisions at which a row's time changed. Revisions between two changes count as
// repeated runs of one another, so a history of single runs still shows its own noise.
#pragma once

#include <cstddef>
#include <vector>

#include "analysis/diff/estimate.h"

namespace sampler::diffing {

// For each revision, the row's runs. Their basis is the rest of each run, or empty if there is
// none to speak of.
using History = std::vector<Series>;

struct Step {
  std::size_t revision = 0;  // The first one after the change.
  double ratio = 1;          // Of the level from there on to the level before.
};

// Leaves out steps within `margin_percent`. `alpha` is the chance of a false step at one revision.
std::vector<Step> FindSteps(const History& history, double margin_percent, double alpha);

}  // namespace sampler::diffing
