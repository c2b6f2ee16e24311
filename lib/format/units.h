// The former place of this header.
#pragma once

#include "base/units.h"

namespace sampler::format {
using namespace base;  // NOLINT
}
