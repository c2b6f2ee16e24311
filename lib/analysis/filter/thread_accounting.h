// Keeps thread_totals and the samples adding up to each other while a filter removes samples.
//
// Most threads' samples add up to their own totals. Very short threads share theirs: one has a
// sample that stands for more than it ran (a surplus), and others have none (a deficit).
#pragma once

#include <span>

#include "analysis/profile/profile.h"

namespace sampler {

// The stack of [unsampled], which is added if the profile has none.
Ref<Stack> UnsampledStack(Profile& profile);

// Shrinks thread_totals to what is left once each sample has the duration in `kept_ns`. What
// remains of the surpluses goes to the deficits. Counts of events shrink in proportion.
void ShrinkThreadTotals(Profile& profile, std::span<const Nanoseconds> kept_ns);

// After whole threads were removed, the kernel's totals of the others are the truth: trims the
// surpluses that lost their deficits, and gives deficits that lost their surplus to [unsampled].
void FitSamplesToThreadTotals(Profile& profile);

}  // namespace sampler
