// A profile as self costs and caller-callee edges, which is all that Callgrind's format holds.
#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "analysis/measure/measure.h"

namespace sampler::exporting {

struct Cost {
  std::vector<Weight> weights;  // For each measure; empty if they are all 0.
  std::int64_t samples = 0;

  Cost& operator+=(const Cost& more);
};

struct FunctionCosts {
  std::map<Index, Cost> self;                     // By location.
  std::map<std::pair<Index, Index>, Cost> calls;  // By call site and callee.
};

// One entry for each function. Readers take a function's total to be the sum of the edges into it,
// so an edge carries time only where it enters its callee for the first time on a stack:
//
//   main;a;b;a;c 10   gives   main->a 10, a->b 10, b->a 0, a->c 10
std::vector<FunctionCosts> BuildCallGraph(const Profile& profile,
                                          const std::vector<const Measure*>& measures);

}  // namespace sampler::exporting
