// Leaving a signal handler in ways other than by returning. All of this is signal-safe.
#pragma once

#include <ucontext.h>

#include <csignal>
#include <cstddef>
#include <optional>

#include "runtime/sys/annotations.h"
#include "runtime/sys/safe_read.h"
#include "runtime/sys/signal_mask.h"

namespace sampler::runtime {

// What the kernel pushed for a signal, as its handler's arguments show it.
struct SignalFrame {
  int signal;
  siginfo_t* info;
  ucontext_t* context;
  Address restorer = 0;  // What the handler returns to.
};

using SignalHandler = void (*)(int, siginfo_t*, void*);

// What a stack of ours must hold for the kernel, beyond the few KiB of an ordinary frame.
std::size_t ExtraSignalFrameBytes();

// An upper bound on the bytes that the frame takes on any stack.
SAMPLER_SIGNAL_SAFE std::size_t SignalFrameBytes(const SignalFrame& frame);

// Copies the frame to just below `stack_top`, as if the kernel had put it there.
SAMPLER_SIGNAL_SAFE SignalFrame MoveSignalFrame(const SignalFrame& frame, Address stack_top);

// Enters `handler` as the kernel would: on the frame's stack, under `mask`, returning straight to
// sigreturn. Nothing of the calling handler stays on any stack.
[[noreturn]] SAMPLER_SIGNAL_SAFE void EnterHandler(const SignalFrame& frame, SignalHandler handler,
                                                   SignalMask mask);

// Whether the signal arrived just as a system call failed with EINTR.
SAMPLER_SIGNAL_SAFE bool InterruptedASyscall(const ucontext_t& context);

// Whether that EINTR is the work of a handler that has just returned, whose frame then still lies
// below the stack pointer. It may be that of an earlier call from the same place.
SAMPLER_SIGNAL_SAFE bool FollowsHandlerOnOwnStack(const ucontext_t& context);

// Makes InterruptedASyscall false for any signal that follows this handler's return.
SAMPLER_SIGNAL_SAFE void MarkInterruptionAsSeen(ucontext_t& context);

// The arguments of that system call. Without kSyscallsKeepArguments, the first may be its result.
SAMPLER_SIGNAL_SAFE SyscallArguments InterruptedSyscallArguments(const ucontext_t& context);

// What a system call returned, if the signal arrived just at its end.
SAMPLER_SIGNAL_SAFE std::optional<long> ResultOfEndedSyscall(const ucontext_t& context);
SAMPLER_SIGNAL_SAFE void SetSyscallResult(ucontext_t& context, long result);

// Whether the thread's instruction has had a page fault, and is to be run again.
enum class Faulted { kNo, kPerhaps, kYes };
SAMPLER_SIGNAL_SAFE Faulted InstructionHasFaulted(const ucontext_t& context);

// Whether it is in a loop that only waits for another thread.
SAMPLER_SIGNAL_SAFE bool IsInBusyWait(const ucontext_t& context);

// Makes the thread run its system call again when the handler returns. False if it can't.
SAMPLER_SIGNAL_SAFE bool RepeatSyscall(ucontext_t& context, long number);

// The number of the system call that the kernel has stepped the thread back to, as it does for a
// handler with SA_RESTART. On aarch64, a thread that is just about to make the call looks the same.
SAMPLER_SIGNAL_SAFE std::optional<long> RestartingSyscall(const ucontext_t& context);

// Makes that call fail with EINTR after all.
SAMPLER_SIGNAL_SAFE void FailRestartingSyscall(ucontext_t& context);

// Whether the thread was on its way back into a timed wait that the kernel, or we, had restarted.
SAMPLER_SIGNAL_SAFE bool IsReturningToTimedWait(const ucontext_t& context);

// Goes back into the interrupted wait with the time that remains. Only the kernel knows that time,
// and sigreturn makes it forget, so this restores the thread's state by hand. It returns only if
// it can't.
SAMPLER_SIGNAL_SAFE void ContinueTimedWait(ucontext_t& context);

}  // namespace sampler::runtime
