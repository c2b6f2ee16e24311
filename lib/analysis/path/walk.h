// Follows a chain backwards, into the children that a thread waited for and out again.
#pragma once

#include "analysis/path/chains.h"

namespace sampler {

// A place on a chain: all up to this step and this time, on the axis of the run.
struct PathPlace {
  Ref<Process> process;
  std::int64_t step = 0;
  Nanoseconds time_ns = 0;
};

inline PathPlace PlaceOf(const Chains& chains, const PathMark& mark) {
  return {chains.ProcessOf(mark), mark.step, chains.TimeOf(mark)};
}

// Appends the pieces between `from_ns` and `end`, the last one first.
void WalkBack(const Chains& chains, PathPlace end, Nanoseconds from_ns,
              std::vector<PathPiece>& pieces);

}  // namespace sampler
