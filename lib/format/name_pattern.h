// The former place of this header.
#pragma once

#include "base/name_pattern.h"

namespace sampler::format {
using namespace base;  // NOLINT
}
