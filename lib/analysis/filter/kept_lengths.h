// Estimates which part of a histogram of lengths a filter keeps, from the few calls or passes that
// the profile holds singly. Each doubling of length is judged on its own, or else a million quick
// calls would speak for forty slow ones.
#pragma once

#include <span>

#include "analysis/profile/profile.h"

namespace sampler {

struct Witness {
  enum Kind {
    kFirst,    // Stands only for itself.
    kSlowest,  // Stands for others only if nothing else does.
    kSampled,  // Drawn at random from all calls.
    kPass,     // A sample fell in it, which is as likely for any of its length.
    kKindCount,
  };
  Kind kind = kSampled;
  Nanoseconds length_ns = 0;
  bool is_kept = false;
};

// There must be a witness, and a bucket.
Durations EstimateKeptLengths(const Durations& all, std::span<const Witness> witnesses);

// The part of `all` that has only these lengths, which are sorted.
Durations PartWithLengths(const Durations& all, std::vector<DurationBucket> lengths);

}  // namespace sampler
