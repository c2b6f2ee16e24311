// The former place of this header.
#pragma once

#include "base/values.h"

namespace sampler::format {
using namespace base;  // NOLINT
}
