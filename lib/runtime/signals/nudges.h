// A nudge is a sample signal that the collector sends. Unlike the timer's it can wake a thread that
// has just begun to wait, or cut a transfer short, and the handler must mend that.
#pragma once

#include <csignal>

#include "runtime/arch/signal_frame.h"

namespace sampler::runtime {

bool SendNudge(pid_t tid);

SAMPLER_SIGNAL_SAFE bool IsNudge(const siginfo_t& info);

// Whether a signal can make the call return with only part of its bytes moved.
SAMPLER_SIGNAL_SAFE bool EndsHalfDoneOnSignal(long number, const SyscallArguments& arguments);

// If the nudge came at the end of such a call, moves the rest. Returns whether there was any.
SAMPLER_SIGNAL_SAFE bool CompleteTransfer(ucontext_t& context);

}  // namespace sampler::runtime
