// Keeps a signal that the host never sees, such as a sample, from changing what the host's own
// signals do: which thread they reach, and whether a system call fails with EINTR.
//
// A CPU timer never wakes a thread. But a tick can find one on its way into a wait, and the sample
// is then delivered when the wait ends, ahead of whatever ended it. The kernel decides between
// EINTR and a restart by the first handler that it runs, which is ours.
#pragma once

#include <ucontext.h>

#include <optional>

#include "runtime/arch/signal_frame.h"
#include "runtime/sys/annotations.h"
#include "runtime/sys/signal_mask.h"

namespace sampler::runtime {

// On a kernel before kFirstKernelWithQuietTimers. Set at load.
inline constinit bool g_timers_interrupt_waits = false;

// Comes first in the handler. Blocking all signals has offered the one that woke this thread to the
// other threads, so this takes it back.
SAMPLER_SIGNAL_SAFE void KeepSignalThatEndedWait(const ucontext_t& context);

// Comes last in the handler, and may leave it.
SAMPLER_SIGNAL_SAFE void HideSignalFromHost(const SignalFrame& frame);

// The mask of an interrupted wait that has its own, such as sigsuspend. The context holds only the
// mask that comes back after it.
SAMPLER_SIGNAL_SAFE std::optional<SignalMask> MaskOfInterruptedWait(const SignalFrame& frame);

}  // namespace sampler::runtime
