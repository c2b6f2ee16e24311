// The real-time signal that carries samples, and the host's belief about whether it is blocked.
//
// The signal is never really blocked for the host: a thread that blocks everything must still be
// sampled, and a pending sample would break the first wait that unblocked it.
#pragma once

#include <csignal>

#include "runtime/sys/annotations.h"
#include "runtime/sys/signal_mask.h"

namespace sampler::runtime {

// Takes the highest real-time signal from glibc, once, and returns the new SIGRTMAX: negative if
// none was left.
int LowerSigrtmax();

// Makes that signal ours. False if there is none.
bool ReserveOwnSignal();

// For a process that is not profiled after all: its masks are left alone again.
void ReleaseOwnSignal();

// These are 0 until the signal is reserved.
SAMPLER_SIGNAL_SAFE int OwnSignal();
SAMPLER_SIGNAL_SAFE SignalMask OwnSignalBit();

// Opens the calling thread to samples. The host sees the signal blocked if it was really blocked,
// or if `inherited_as_blocked`.
SAMPLER_SIGNAL_SAFE void UnblockOwnSignal(bool inherited_as_blocked);

SAMPLER_SIGNAL_SAFE bool HostBlocksOwnSignal();

// pthread_sigmask as the host sees it.
SAMPLER_SIGNAL_SAFE int ChangeHostMask(int how, const sigset_t* set, sigset_t* before);

// The set without our signal, for calls that would take it off the queue.
SAMPLER_SIGNAL_SAFE sigset_t WithoutOwnSignal(const sigset_t& set);

// For a mask that libc will install by itself.
SAMPLER_SIGNAL_SAFE void OpenFullMaskToSamples(sigset_t& mask);

// A program that counts up to NSIG can still send our signal. If the host believes it blocked, one
// is kept for the thread that it reached, until that unblocks it or waits for it.
SAMPLER_SIGNAL_SAFE bool HoldOwnSignalIfBlocked(const siginfo_t& info, SignalMask interrupted_mask);
SAMPLER_SIGNAL_SAFE bool TakeHeldSignal(const sigset_t& wanted, siginfo_t* info);

// sigpending as the host sees it.
SAMPLER_SIGNAL_SAFE SignalMask PendingForHost();

// Makes the host's mask real for a scope, so that a new program inherits it.
class HostMaskMadeReal {
 public:
  SAMPLER_SIGNAL_SAFE HostMaskMadeReal();
  HostMaskMadeReal(const HostMaskMadeReal&) = delete;
  HostMaskMadeReal& operator=(const HostMaskMadeReal&) = delete;
  SAMPLER_SIGNAL_SAFE ~HostMaskMadeReal();

 private:
  bool blocked_;
};

}  // namespace sampler::runtime
