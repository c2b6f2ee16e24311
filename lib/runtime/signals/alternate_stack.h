// A thread has one alternate signal stack, and it has to be ours: the host's stacks may have no
// room for a signal that it never asked for. The host's alternate stack is kept in a shadow, and
// its SA_ONSTACK handlers are moved to the stack that the kernel would have given them.
#pragma once

#include <csignal>
#include <optional>

#include "runtime/arch/signal_frame.h"
#include "runtime/sys/annotations.h"
#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

// Both act on the calling thread. Removing fails while the thread is running on the stack.
void InstallOwnAlternateStack(AddressRange stack);
bool RemoveOwnAlternateStack();

// sigaltstack as the host sees it. Returns 0 or -errno.
SAMPLER_SIGNAL_SAFE long ChangeHostAlternateStack(const stack_t* stack, stack_t* before);

// Whether the caller runs on a host's alternate stack that the kernel doesn't know of.
SAMPLER_SIGNAL_SAFE bool IsOnShadowedAlternateStack();

// Puts the frame where a host's handler expects it. Empty if there is no room for it.
SAMPLER_SIGNAL_SAFE std::optional<SignalFrame> MoveFrameToHostStack(const SignalFrame& frame,
                                                                    bool wants_alternate_stack);

}  // namespace sampler::runtime
