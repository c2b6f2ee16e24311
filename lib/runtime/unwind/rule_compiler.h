// Turns libunwind's slow step into a rule that can be replayed in nanoseconds.
#pragma once

#include <optional>

#include "runtime/sys/annotations.h"
#include "runtime/sys/safe_read.h"
#include "runtime/unwind/rule.h"
#include "runtime/unwind/unwinder_lock.h"

namespace sampler::runtime {

// Finds the outermost frames that have no unwind tables to say so.
void FindUnmarkedRoots();

// Works out the rule for an address and caches it. All signals must be blocked.
SAMPLER_SIGNAL_SAFE Rule CompileRule(Address address, bool is_instruction = false);

// For a cached rule that has proved wrong, or been improved on.
SAMPLER_SIGNAL_SAFE void ReplaceRule(Address address, Rule rule);

// The bounds of the function around an address, by its unwind table.
SAMPLER_SIGNAL_SAFE std::optional<AddressRange> FunctionAround(const UnwinderLock& lock,
                                                               Address address);

}  // namespace sampler::runtime
