// Rules that come from a function's instructions, in the few bits that the cache has for one.
#pragma once

#include <optional>

#include "runtime/arch/code_follower.h"
#include "runtime/unwind/rule.h"

namespace sampler::runtime {

// Enough for the unrolled kernels of numeric libraries.
inline constexpr int kLongestInference = 20000;

// Empty if no rule can hold it.
SAMPLER_SIGNAL_SAFE std::optional<Rule> RuleOf(const FrameLayout& layout);

// The frame top of an inferred rule.
SAMPLER_SIGNAL_SAFE Expression TopOf(Rule rule);

}  // namespace sampler::runtime
