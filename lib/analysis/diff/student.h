#pragma once

#include <cstdint>

namespace sampler::diffing {

// The t that Student's distribution exceeds, in either direction, with probability `alpha`.
double StudentQuantile(double alpha, std::int64_t degrees_of_freedom);

}  // namespace sampler::diffing
