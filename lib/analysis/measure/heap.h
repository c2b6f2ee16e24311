// The measures of the heap, and that of the program's own mappings.
#pragma once

#include "analysis/measure/measure.h"

namespace sampler {

extern const Measure kAllocatedBytes;
extern const Measure kAllocations;
extern const Measure kPeakBytes;
extern const Measure kLiveBytes;
extern const Measure kMappedBytes;

// What chance adds to the variance of a sum by this row.
double VarianceOfBytes(const HeapBlock& block);

// The truth lies within this many standard deviations, 19 times in 20.
inline constexpr double kErrorDeviations = 2;

}  // namespace sampler
