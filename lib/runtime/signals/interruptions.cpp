#include "runtime/signals/interruptions.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <bit>

#include "runtime/arch/registers.h"
#include "runtime/signals/nudges.h"
#include "runtime/signals/own_signal.h"
#include "runtime/signals/shadow.h"

namespace sampler::runtime {
namespace {

constexpr long kUnknownSyscall = -1;
constexpr SignalMask kStandardSignals = SignalBit(__SIGRTMIN) - 1;

// These go to the thread that was running, on the same tick as a sample.
constexpr SignalMask kCpuTimeSignals =
    SignalBit(SIGPROF) | SignalBit(SIGVTALRM) | SignalBit(SIGXCPU);

constexpr Nanoseconds kLongestWaitForMainThread = 20 * kNsPerMs;
constexpr Nanoseconds kMainThreadPollInterval = 50 * kNsPerUs;

// Signals that have proved to come to this thread, and are never left to another again.
constinit thread_local SignalMask t_signals_for_this_thread = 0;

int LowestSignal(SignalMask signals) { return std::countr_zero(signals) + 1; }

// Those whose handlers will run as soon as ours returns. One that only a wait's own mask lets in
// (ppoll, sigsuspend) is not among them: it ends the repeated wait at once.
SignalMask DueHostSignals(const ucontext_t& context) {
  SignalMask due = PendingSignals() & ~OwnSignalBit() & ~MaskOf(context.uc_sigmask);
  for (SignalMask rest = due; rest != 0; rest &= rest - 1) {
    const int signal = LowestSignal(rest);
    if (!g_shadow.actions[signal].is_handled()) due &= ~SignalBit(signal);
  }
  return due;
}

long InterruptedSyscallNumber(const ucontext_t& context) {
  if (!InterruptedASyscall(context)) return kUnknownSyscall;
  return g_shadow.hooks.find_syscall(RegistersOf(context)).value_or(kUnknownSyscall);
}

bool IsRegularFile(long descriptor) {
  struct stat file {};
  return Syscall(SYS_fstat, descriptor, &file) == 0 && S_ISREG(file.st_mode);
}

// Whether the kernel is restarting a call that fails with EINTR for a handler without SA_RESTART.
bool IsRestartingAWait(const ucontext_t& context) {
  const SyscallArguments arguments = InterruptedSyscallArguments(context);
  switch (RestartingSyscall(context).value_or(kUnknownSyscall)) {
    case SYS_futex: {
      const long operation = arguments[1] & FUTEX_CMD_MASK;
      return operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET;
    }
    case SYS_fcntl:
      return arguments[1] == F_SETLKW || arguments[1] == F_OFD_SETLKW;
    case SYS_read:
    case SYS_readv:
    case SYS_write:
    case SYS_writev:
      return !IsRegularFile(arguments[0]);
    case SYS_splice:
    case SYS_sendfile:
    case SYS_ioctl:
    case SYS_open:
    case SYS_openat:
    case SYS_flock:
    case SYS_accept:
    case SYS_accept4:
    case SYS_connect:
    case SYS_recvfrom:
    case SYS_recvmsg:
    case SYS_recvmmsg:
    case SYS_sendto:
    case SYS_sendmsg:
    case SYS_sendmmsg:
    case SYS_mq_timedreceive:
    case SYS_mq_timedsend:
    case SYS_wait4:
    case SYS_waitid:
      return true;
    default:
      return false;
  }
}

// Something that the kernel would have hidden (SIGSTOP and SIGCONT, an ignored SIGCHLD) ended the
// wait, and our handler's mere presence turned its silent restart into EINTR.
void UndoInterruption(ucontext_t& context) {
  const long number = InterruptedSyscallNumber(context);
  if (number == kUnknownSyscall || FollowsHandlerOnOwnStack(context)) return;
  const SyscallArguments arguments = InterruptedSyscallArguments(context);
  switch (number) {
    case SYS_epoll_pwait:
      // Its time can't be continued, but it may end at once, for a signal that only it lets in.
      if ((PendingSignals() & ~SafeRead<SignalMask>(arguments[4]).value_or(kAllSignals) &
           ~OwnSignalBit()) != 0) {
        RepeatSyscall(context, number);
      }
      return;
    case SYS_clock_nanosleep:
      if ((arguments[1] & TIMER_ABSTIME) == 0) return ContinueTimedWait(context);
      RepeatSyscall(context, number);
      return;
    case SYS_futex:
      if ((arguments[1] & FUTEX_CMD_MASK) != FUTEX_WAIT_BITSET) return;
      if (!RepeatSyscall(context, number) && arguments[3] != 0) ContinueTimedWait(context);
      return;
    case SYS_restart_syscall:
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
      RepeatSyscall(context, number);
      return;
    default:
      return;
  }
}

// A nudge meets a wait at its very start, as does a timer on an old kernel. So the whole timeout
// can simply run again.
void RepeatAnyWait(ucontext_t& context) {
  const long number = InterruptedSyscallNumber(context);
  if (number == kUnknownSyscall || number == SYS_close || FollowsHandlerOnOwnStack(context)) return;
  RepeatSyscall(context, number);
}

// The kernel wakes the main thread for a signal to the process, but any thread that returns from a
// handler first takes it, and the main thread then sleeps on. Nothing tells whom a pending signal
// is for, so this waits to see whether it goes.
void LeaveToMainThread(SignalMask due) {
  due &= ~kCpuTimeSignals & ~t_signals_for_this_thread;
  if (due == 0 || ThreadId() == ProcessId()) return;
  const Nanoseconds deadline = Now() + kLongestWaitForMainThread;
  while (due != 0 && Now() < deadline) {
    SleepFor(kMainThreadPollInterval);
    due &= PendingSignals();
  }
  t_signals_for_this_thread |= due;
}

}  // namespace

void KeepSignalThatEndedWait(const ucontext_t& context) {
  if (!InterruptedASyscall(context) && !IsRestartingAWait(context)) return;
  // Real-time signals stay where they are, and so in their order.
  const SignalMask due = DueHostSignals(context) & kStandardSignals;
  if (due == 0 || ThreadId() != ProcessId()) return;
  const timespec no_wait{};
  siginfo_t info{};
  if (Syscall(SYS_rt_sigtimedwait, &due, &info, &no_wait, sizeof due) > 0) SendToOwnThread(info);
}

void HideSignalFromHost(const SignalFrame& frame) {
  ucontext_t& context = *frame.context;
  if (IsReturningToTimedWait(context)) return ContinueTimedWait(context);
  const SignalMask due = DueHostSignals(context);
  if (due == 0) {
    UndoInterruption(context);
    const bool is_rude_timer = g_timers_interrupt_waits && frame.info->si_code == SI_TIMER;
    if (IsNudge(*frame.info) || is_rude_timer) RepeatAnyWait(context);
    return;
  }
  if (IsRestartingAWait(context)) {
    const bool may_have_ended_it = (due & ~kCpuTimeSignals) != 0;
    if (may_have_ended_it && !g_shadow.actions[LowestSignal(due)].Has(SA_RESTART)) {
      FailRestartingSyscall(context);
    }
  } else if (!InterruptedASyscall(context)) {
    LeaveToMainThread(due);
  }
}

std::optional<SignalMask> MaskOfInterruptedWait(const SignalFrame& frame) {
  const ucontext_t& context = *frame.context;
  if (!InterruptedASyscall(context)) return std::nullopt;
  const bool needed_waits_mask = (MaskOf(context.uc_sigmask) & SignalBit(frame.signal)) != 0;
  if (!needed_waits_mask && FollowsHandlerOnOwnStack(context)) return std::nullopt;
  const SyscallArguments arguments = InterruptedSyscallArguments(context);
  switch (InterruptedSyscallNumber(context)) {
    case SYS_rt_sigsuspend:
      return SafeRead<SignalMask>(arguments[0]);
    case SYS_ppoll:
      return SafeRead<SignalMask>(arguments[3]);
    case SYS_epoll_pwait:
      return SafeRead<SignalMask>(arguments[4]);
    case SYS_pselect6:
      return SafeRead<SignalMask>(SafeRead<Address>(arguments[5]).value_or(0));
    default:
      return std::nullopt;
  }
}

}  // namespace sampler::runtime
