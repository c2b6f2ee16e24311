// The one handler that the library installs. It runs on our stack with every signal blocked.
#include <cerrno>

#include "runtime/arch/machine_code.h"
#include "runtime/arch/registers.h"
#include "runtime/signals/alternate_stack.h"
#include "runtime/signals/own_signal.h"
#include "runtime/signals/shadow.h"
#include "runtime/sys/errno_saver.h"
#include "runtime/sys/real_functions.h"

namespace sampler::runtime {
namespace {

// Arranges the default action for the moment that the handler returns, so that a core dump shows
// the host's own registers and the signal's own details.
void DieOnReturn(const SignalFrame& frame) {
  if (!g_shadow.hooks.before_death(frame)) return;
  const struct sigaction default_action {};
  Real().sigaction(frame.signal, &default_action, nullptr);
  MaskOf(frame.context->uc_sigmask) = ~SignalBit(frame.signal);
  if (Syscall(SYS_rt_tgsigqueueinfo, ProcessId(), ThreadId(), frame.signal, frame.info) != 0) {
    Syscall(SYS_tgkill, ProcessId(), ThreadId(), frame.signal);
  }
}

bool EndsProcessByDefault(int signal) {
  constexpr SignalMask kHarmless = SignalBit(SIGCHLD) | SignalBit(SIGCONT) | SignalBit(SIGURG) |
                                   SignalBit(SIGWINCH) | SignalBit(SIGTSTP) | SignalBit(SIGTTIN) |
                                   SignalBit(SIGTTOU);
  return (kHarmless & SignalBit(signal)) == 0;
}

void RunHostHandler(const SignalFrame& frame, const HostAction& host) {
  SignalMask mask = MaskOf(frame.context->uc_sigmask) | host.mask;
  if (!host.Has(SA_NODEFER)) mask |= SignalBit(frame.signal);
  if (const auto moved = MoveFrameToHostStack(frame, host.Has(SA_ONSTACK))) {
    EnterHandler(*moved, reinterpret_cast<SignalHandler>(AddressOf(host.handler)),
                 mask & ~OwnSignalBit());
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

bool HostHandlerIsDue(const ucontext_t& context) {
  // One that only the wait's own mask lets in (ppoll, sigsuspend) ends the repeated wait at once.
  const SignalMask due = PendingSignals() & ~OwnSignalBit() & ~MaskOf(context.uc_sigmask);
  for (int signal = 1; signal <= kHighestSignal; ++signal) {
    if ((due & SignalBit(signal)) != 0 && g_shadow.actions[signal].is_handled()) return true;
  }
  return false;
}

// A CPU timer never wakes a thread. But when something that the kernel would hide does (SIGSTOP
// and SIGCONT, an ignored SIGCHLD), a due timer fires on the way, and our handler's mere presence
// turns the kernel's silent restart into EINTR. We make that restart ourselves.
void UndoInterruption(ucontext_t& context) {
  if (IsReturningToTimedWait(context)) return ContinueTimedWait(context);
  if (!InterruptedASyscall(context) || HostHandlerIsDue(context)) return;
  const std::optional<long> number = SyscallNumberBefore(InterruptedRegister(context, kRip));
  const SyscallArguments arguments = InterruptedSyscallArguments(context);
  switch (number.value_or(-1)) {
    case SYS_clock_nanosleep:
      if ((arguments[1] & TIMER_ABSTIME) != 0) return RepeatSyscall(context, *number);
      return ContinueTimedWait(context);
    case SYS_futex:
      if ((arguments[1] & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET) RepeatSyscall(context, *number);
      return;
    case SYS_poll:
    case SYS_nanosleep:
      return ContinueTimedWait(context);
    // The kernel has written the remaining time back, where there is any.
    case SYS_select:
    case SYS_pselect6:
    case SYS_ppoll:
    case SYS_pause:
    case SYS_rt_sigsuspend:
    case SYS_msgrcv:
    case SYS_msgsnd:
      return RepeatSyscall(context, *number);
    default:
      return;
  }
}

}  // namespace

void DispatchSignal(int signal, siginfo_t* info, void* context) {
  const SignalFrame frame{signal, info, static_cast<ucontext_t*>(context)};
  const bool was_sample = signal == OwnSignal() && g_shadow.hooks.take_sample(frame);
  const HostAction host = was_sample ? HostAction{.handler = SIG_IGN} : HandleForHost(frame);
  if (host.is_handled()) RunHostHandler(frame, host);
  if (host.is_ignored()) UndoInterruption(*frame.context);
}

}  // namespace sampler::runtime
