// The former place of this header.
#pragma once

#include "base/function_name.h"

namespace sampler::format {
using namespace base;  // NOLINT
}
