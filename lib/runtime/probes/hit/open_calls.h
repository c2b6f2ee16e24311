// The start and end of a call: counts, times and triggers.
//
// A thread's open calls form a list in the order of their starts. It serves only the figures: the
// host's way back never depends on it. A signal handler may begin and end calls at any point in
// here, and coroutines end them in any order.
#pragma once

#include "runtime/probes/hit/kept_calls.h"
#include "runtime/probes/hit/thread_calls.h"

namespace sampler::runtime {

// Returns whether the call is now open, and so awaits its end.
bool BeginCall(ThreadCalls& thread, Probe& probe, const CallPlace& place, bool end_will_be_seen);

// The call with that mark has returned, and so have those that jumped to it.
void EndCallsAt(ThreadCalls& thread, Address mark);

// The same for the nearest mark above a stack pointer.
void EndInnermostCallAbove(ThreadCalls& thread, Address stack_pointer);

void EndLatestCallOf(ThreadCalls& thread, const Probe& instrumented);

// The thread leaves this part of its stack. The range may wrap around, from one stack to another.
void EndCallsIn(ThreadCalls& thread, AddressRange marks, Frames frames);

// Closes the latest calls if they have that mark, with no time for them.
void DropCallsAt(ThreadCalls& thread, Address mark);

// The process exits inside the calling thread's open calls.
void EndCallsAtExit();

}  // namespace sampler::runtime
