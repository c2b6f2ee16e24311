// Sections and calls are measured for a whole thread and phase. When a filter keeps part of one,
// their totals become estimates, made from the samples, the passes and the kept calls.
#pragma once

#include <span>
#include <vector>

#include "analysis/profile/profile.h"

namespace sampler {

// `kept_passes` marks the rows of profile.passes that the filter keeps. It is empty if the filter
// can't tell, as one that goes by stacks.
//
// Gives each section's time the share of its samples that `kept_ns` leaves. A filter that takes a
// stretch of time takes whole passes, so it also sets `scale_counts`. A section too short for any
// sample follows its thread then, and otherwise stays. Returns whether anything was estimated.
bool ShrinkSectionTotals(Profile& profile, std::span<const Nanoseconds> kept_ns, bool scale_counts,
                         const std::vector<bool>& kept_passes);

// Removes the calls that `kept` doesn't mark, and shrinks call_totals to match: exactly where the
// profile holds every call. Returns whether anything was estimated.
bool ShrinkCalls(Profile& profile, const std::vector<bool>& kept,
                 const std::vector<bool>& kept_passes);

}  // namespace sampler
