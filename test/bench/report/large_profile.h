// A seeded profile as large and as varied as that of a long run of a big program.
#pragma once

#include <cstdint>

#include "analysis/profile/profile.h"

namespace sampler::test {

// It has a tenth as many stacks as samples, and each of them has samples.
Profile LargeProfile(std::int64_t samples);

}  // namespace sampler::test
