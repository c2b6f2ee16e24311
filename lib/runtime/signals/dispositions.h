// The host's signal dispositions, kept in a shadow that answers its queries.
//
// Most host handlers are installed for real. Our dispatcher stands in for the rest: the signals
// that control the profiler, those whose default action would kill the process before the profile
// is written, handlers that ask for an alternate stack and, where probes have moved code, those of
// faults.
#pragma once

#include <csignal>

#include "runtime/arch/registers.h"
#include "runtime/arch/signal_frame.h"
#include "runtime/sys/annotations.h"
#include "runtime/sys/signal_mask.h"

namespace sampler::runtime {

// What the layers above do about signals. All are called in a handler, with every signal blocked.
struct SignalHooks {
  // Our own signal arrived. False if it is not a sample, and so is meant for the host.
  bool (*take_sample)(const SignalFrame& frame);
  // A control signal arrived. False if this process is not being profiled.
  bool (*control)(int signal);
  // The process is about to die, unless this returns false because we caused the signal.
  bool (*before_death)(const SignalFrame& frame);
  // The process may die inside the host's handler, unseen.
  void (*before_likely_death)(int signal);
  // The number of the system call that this frame has just made.
  std::optional<long> (*find_syscall)(const Registers& frame);
};

struct ControlSignals {
  SignalMask by_default = 0;  // Ours only while the host leaves them at their default action.
  SignalMask by_request = 0;  // Ours always, and the host's as well.
};

// May give a handler to run in place of the host's, for a fault. Set before TakeOverSignals.
using FaultHandlerChooser = SignalHandler (*)(const SignalFrame&, SignalHandler host);
inline constinit FaultHandlerChooser g_choose_fault_handler = nullptr;

void TakeOverSignals(const SignalHooks& hooks, ControlSignals control);

// False in a vfork child, and where they aren't taken over.
bool OwnsSignals();

// For good: the host's actions become the real ones.
void GiveSignalsBack();

// Tells the shadow that it now belongs to a forked child.
void AdoptDispositionsInChild();

// sigaction as the host sees it.
SAMPLER_SIGNAL_SAFE int ChangeHostAction(int signal, const struct sigaction* action,
                                         struct sigaction* before);

// To be called when the host takes a signal with sigwait or its kin, or makes a signalfd.
void NoteSignalAccepted(int signal);
void NoteSignalsReadFromDescriptor(SignalMask signals);

// Whether the signal, sent to this process now, would end it before the calling thread went on.
SAMPLER_SIGNAL_SAFE bool WouldKillCaller(int signal);

// The control signals that, by default, would be ours, but that the host handles or ignores.
SignalMask ControlSignalsTakenByHost();

// Really ignores what the host ignores for a scope, so that a new program inherits that.
class IgnoredSignalsMadeReal {
 public:
  SAMPLER_SIGNAL_SAFE IgnoredSignalsMadeReal();
  IgnoredSignalsMadeReal(const IgnoredSignalsMadeReal&) = delete;
  IgnoredSignalsMadeReal& operator=(const IgnoredSignalsMadeReal&) = delete;
  SAMPLER_SIGNAL_SAFE ~IgnoredSignalsMadeReal();

 private:
  SignalMask ignored_ = 0;
};

}  // namespace sampler::runtime
