// Makes a tree's CPU time add up to the kernel's.
//
// The kernel gives a parent the time of all descendants that were waited for. What their own
// profiles don't hold of that becomes a process named "[unprofiled children]", with pid 0.
#pragma once

#include "analysis/profile/profile.h"

namespace sampler {

// Returns the CPU time that it added. A run that was paused or cut gets none, since the kernel
// doesn't tell when a child used its time.
Nanoseconds AddUnprofiledChildren(Profile& profile);

// For a profile that is to hold only a part of its run.
void ForgetChildrensTime(Profile& profile);

}  // namespace sampler
