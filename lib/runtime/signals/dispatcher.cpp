// The one handler that the library installs. It runs on our stack with every signal blocked.
#include "runtime/signals/alternate_stack.h"
#include "runtime/signals/interruptions.h"
#include "runtime/signals/own_signal.h"
#include "runtime/signals/shadow.h"
#include "runtime/sys/errno_saver.h"
#include "runtime/sys/real_functions.h"

namespace sampler::runtime {
namespace {

// Arranges the default action for the moment that the handler returns, so that a core dump shows
// the host's own registers and the signal's own details.
void DieOnReturn(const SignalFrame& frame) {
  // The kernel spares a namespace's first process all but its own faults.
  if (frame.info->si_code <= 0 && ProcessId() == 1) return;
  if (!g_shadow.hooks.before_death(frame)) return;
  const struct sigaction default_action {};
  Real().sigaction(frame.signal, &default_action, nullptr);
  MaskOf(frame.context->uc_sigmask) = ~SignalBit(frame.signal);
  SendToOwnThread(*frame.info);
}

bool EndsProcessByDefault(int signal) {
  constexpr SignalMask kHarmless = SignalBit(SIGCHLD) | SignalBit(SIGCONT) | SignalBit(SIGURG) |
                                   SignalBit(SIGWINCH) | SignalBit(SIGTSTP) | SignalBit(SIGTTIN) |
                                   SignalBit(SIGTTOU);
  return (kHarmless & SignalBit(signal)) == 0;
}

void RunHostHandler(const SignalFrame& frame, const HostAction& host) {
  const SignalMask interrupted_mask = MaskOf(frame.context->uc_sigmask);
  SignalMask mask = MaskOfInterruptedWait(frame).value_or(interrupted_mask) | host.mask;
  if (!host.Has(SA_NODEFER)) mask |= SignalBit(frame.signal);
  MarkInterruptionAsSeen(*frame.context);
  auto handler = reinterpret_cast<SignalHandler>(AddressOf(host.handler));
  if (HasChoiceOfHandler(frame.signal)) handler = g_choose_fault_handler(frame, handler);
  if (const auto moved = MoveFrameToHostStack(frame, host.Has(SA_ONSTACK))) {
    EnterHandler(*moved, handler, mask & ~OwnSignalBit());
  }
  // As the kernel does when a frame doesn't fit.
  siginfo_t overflow{};
  overflow.si_signo = SIGSEGV;
  overflow.si_code = SI_KERNEL;
  DieOnReturn({SIGSEGV, &overflow, frame.context});
}

// Does our part, and returns what is left to do for the host: SIG_IGN if it is to see nothing.
HostAction HandleForHost(const SignalFrame& frame) {
  const ErrnoSaver errno_saver;
  const HostAction host = TakeHostActionForDelivery(frame.signal);
  const SignalMask control =
      g_shadow.control.by_request | (host.is_default() ? g_shadow.control.by_default : 0);
  const bool was_ours =
      (control & SignalBit(frame.signal)) != 0 && g_shadow.hooks.control(frame.signal);
  if (host.is_handled()) {
    // When the handler returns, abort() restores the default action itself and raises again.
    if (frame.signal == SIGABRT && frame.info->si_code == SI_TKILL) {
      g_shadow.hooks.before_likely_death(frame.signal);
    }
    return host;
  }
  if (was_ours) return {.handler = SIG_IGN};
  if (host.is_default() && EndsProcessByDefault(frame.signal)) DieOnReturn(frame);
  return host;
}

// Our signal was sent by someone else, and the host believes that it has blocked it.
bool HoldBack(const SignalFrame& frame) {
  return !MaskOfInterruptedWait(frame) &&
         HoldOwnSignalIfBlocked(*frame.info, MaskOf(frame.context->uc_sigmask));
}

}  // namespace

void DispatchSignal(int signal, siginfo_t* info, void* context) {
  const SignalFrame frame{signal, info, static_cast<ucontext_t*>(context),
                          AddressOf(__builtin_return_address(0))};
  const bool is_own = signal == OwnSignal();
  if (is_own) KeepSignalThatEndedWait(*frame.context);
  const bool is_done = is_own && (g_shadow.hooks.take_sample(frame) || HoldBack(frame));
  const HostAction host = is_done ? HostAction{.handler = SIG_IGN} : HandleForHost(frame);
  if (host.is_handled()) RunHostHandler(frame, host);
  if (host.is_ignored()) HideSignalFromHost(frame);
}

}  // namespace sampler::runtime
