// What the collector keeps about a live thread to give stacks to the steps of its path.
#pragma once

#include <vector>

#include "runtime/recording/subset.h"
#include "runtime/sampling/path_token.h"

namespace sampler::runtime {

struct PathTrail {
  // Where a sample or a look found the thread.
  struct Sighting {
    Index stack = kNone;
    Index section_set = kNone;
    Index reason = kNone;
    std::int16_t core = kNone;
    std::int32_t count = 1;
    Nanoseconds time = 0;    // The latest.
    Nanoseconds weight = 0;  // Of looks: the time that is nearer to them than to other looks.
  };

  Sighting sample;
  std::vector<Sighting> waits;  // Those that no step has used yet.
  Sighting handoff;             // The latest wait that another thread ended.
  Nanoseconds looked_at = 0;
  Nanoseconds long_wakings_ns = 0;

  PathPosition position;  // As last read from the thread.
  StepId open_end = 0;    // What follows that position in the table's open ends.

  // At the end of a phase, the steps up to `kept_end` were added after `kept_token`.
  StepId kept_token = 0;
  StepId kept_end = 0;

  void VisitReferences(const ReferenceVisitor& visit) {
    visit.stack(sample.stack);
    visit.stack(handoff.stack);
    for (Sighting& wait : waits) visit.stack(wait.stack);
  }
};

}  // namespace sampler::runtime
