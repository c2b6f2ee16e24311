// Folds frames into their callers. Hiding `sort` and `swap`:
//
//   main;sort;swap     ->  main
//   main;sort;compare  ->  main;compare
#pragma once

#include <vector>

#include "analysis/profile/profile.h"

namespace sampler {

// `hidden` has an entry for each function. [incomplete] and [unsampled] always stay.
void HideFunctions(Profile& profile, const std::vector<bool>& hidden);

}  // namespace sampler
