// Counts and times every function of a program built with -finstrument-functions.
#pragma once

#include <atomic>

#include "runtime/probes/hit/thread_calls.h"

namespace sampler::runtime {

inline constinit std::atomic<bool> g_follows_instrumented{false};

// The probe list must be reserved. Returns false without memory.
bool StartFollowingInstrumented();

// `place` is that of the hook's own call.
void EnterInstrumented(Address function, const CallPlace& place);
void LeaveInstrumented(Address function);

// Leaves a function to its patched probe, so that no call counts twice.
void ExcludeFromInstrumented(Probe& patched);

// Another module now has these addresses.
void ForgetInstrumented(AddressRange module);

}  // namespace sampler::runtime
