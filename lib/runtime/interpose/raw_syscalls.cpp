// libc's syscall(), by which runtimes and sandboxes make the calls that the other files watch.
#include <sched.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "runtime/arch/last_wait.h"
#include "runtime/interpose/filters.h"
#include "runtime/interpose/namespaces.h"
#include "runtime/interpose/privileges.h"
#include "runtime/interpose/thread_count.h"
#include "runtime/sampling/thread_life.h"
#include "runtime/session/collector_loop.h"
#include "runtime/session/ending.h"
#include "runtime/session/startup.h"
#include "runtime/signals/dispositions.h"
#include "runtime/signals/own_signal.h"
#include "runtime/sys/address_probe.h"
#include "runtime/sys/errno_saver.h"
#include "runtime/sys/own_calls.h"
#include "runtime/sys/real_functions.h"
#include "runtime/wakers/wakers.h"

namespace sampler::runtime {
namespace {

struct KernelSignalAction {
  sighandler_t handler;
  unsigned long flags;
  void (*restorer)();
  SignalMask mask;
};

template <typename T>
T* PointerIn(long argument) {
  return reinterpret_cast<T*>(argument);
}

template <typename T>
std::optional<T> ReadArgument(long argument) {
  if (!CanRead(PointerIn<T>(argument))) return std::nullopt;
  return *PointerIn<T>(argument);
}

long PassOn(long number, const SyscallArguments& arguments) {
  return WithErrno(SyscallWith(number, arguments));
}

long ChangeMask(const SyscallArguments& arguments) {
  const std::optional<SignalMask> wanted = ReadArgument<SignalMask>(arguments[1]);
  // glibc's own two signals would get lost on the way through its pthread_sigmask.
  constexpr SignalMask kGlibcSignals = SignalBit(__SIGRTMIN) | SignalBit(__SIGRTMIN + 1);
  const auto how = static_cast<int>(arguments[0]);
  sigset_t set{};
  MaskOf(set) = wanted.value_or(0);
  sigset_t before{};
  if ((arguments[1] != 0 && !wanted) || arguments[3] != sizeof(SignalMask) ||
      ChangeHostMask(how, wanted ? &set : nullptr, &before) != 0) {
    return PassOn(SYS_rt_sigprocmask, arguments);
  }
  if ((MaskOf(set) & kGlibcSignals) != 0) {
    ChangeRealMask(how == SIG_UNBLOCK ? SIG_UNBLOCK : SIG_BLOCK, MaskOf(set) & kGlibcSignals);
  }
  return WithErrno(StoreIfWanted(PointerIn<SignalMask>(arguments[2]), MaskOf(before)));
}

long ChangeAction(const SyscallArguments& arguments) {
  const auto wanted = ReadArgument<KernelSignalAction>(arguments[1]);
  struct sigaction action {};
  if (wanted) {
    action.sa_handler = wanted->handler;
    action.sa_flags = static_cast<int>(wanted->flags);
    MaskOf(action.sa_mask) = wanted->mask;
  }
  struct sigaction before {};
  if ((arguments[1] != 0 && !wanted) || arguments[3] != sizeof(SignalMask) ||
      ChangeHostAction(static_cast<int>(arguments[0]), wanted ? &action : nullptr, &before) != 0) {
    return PassOn(SYS_rt_sigaction, arguments);
  }
  const KernelSignalAction seen{before.sa_handler, static_cast<unsigned>(before.sa_flags),
                                before.sa_restorer, MaskOf(before.sa_mask)};
  return WithErrno(StoreIfWanted(PointerIn<KernelSignalAction>(arguments[2]), seen));
}

[[gnu::noinline]] long WatchedSyscall(long number, long a, long b, long c, long d, long e, long f) {
  const SyscallArguments arguments{a, b, c, d, e, f};
  switch (number) {
    case SYS_rt_sigprocmask:
      return ChangeMask(arguments);
    case SYS_rt_sigaction:
      return ChangeAction(arguments);
    case SYS_sigaltstack:
      return sigaltstack(PointerIn<stack_t>(a), PointerIn<stack_t>(b));
    case SYS_unshare:
      return unshare(static_cast<int>(a));
    case SYS_setns:
      return setns(static_cast<int>(a), static_cast<int>(b));
    case SYS_landlock_restrict_self:
      return WithErrno(EnterLandlock(arguments));
    case SYS_execve:
      return execve(PointerIn<char>(a), PointerIn<char*>(b), PointerIn<char*>(c));
    case SYS_execveat:
      return execveat(static_cast<int>(a), PointerIn<char>(b), PointerIn<char*>(c),
                      PointerIn<char*>(d), static_cast<int>(e));
    case SYS_prctl:
      WatchForCounterFaults(arguments);
      if (static_cast<int>(a) == PR_SET_SECCOMP) return WithErrno(InstallFilter(number, arguments));
      break;
    case SYS_seccomp:
      return WithErrno(InstallFilter(number, arguments));
    case SYS_chroot:
    case SYS_pivot_root:
      BeforeChangeOfRoot();
      break;
    case SYS_tkill:
      GiveWayIfSignalled(static_cast<pid_t>(a), static_cast<int>(b));
      break;
    case SYS_tgkill:
    case SYS_rt_tgsigqueueinfo:
      GiveWayIfSignalled(static_cast<pid_t>(b), static_cast<int>(c));
      break;
    case SYS_exit_group:
      Finish();
      break;
    case SYS_exit:
      if (IsProfilingThisProcess()) NoteRawExit(static_cast<unsigned char>(a));
      DetachCurrentThread();
      break;
    default:
      break;
  }
  const long result = PassOn(number, arguments);
  if (result == 0) ShareIfPrivilegeChange(number, arguments);
  return result;
}

bool IsWatched(long number) {
  switch (number) {
    case SYS_rt_sigprocmask:
    case SYS_rt_sigaction:
    case SYS_sigaltstack:
    case SYS_unshare:
    case SYS_setns:
    case SYS_landlock_restrict_self:
    case SYS_execve:
    case SYS_execveat:
    case SYS_exit_group:
    case SYS_exit:
    case SYS_setuid:
    case SYS_setgid:
    case SYS_setreuid:
    case SYS_setregid:
    case SYS_setresuid:
    case SYS_setresgid:
    case SYS_setgroups:
    case SYS_capset:
    case SYS_prctl:
    case SYS_seccomp:
    case SYS_chroot:
    case SYS_pivot_root:
    case SYS_tkill:
    case SYS_tgkill:
    case SYS_rt_tgsigqueueinfo:
      return MayCallFor(Purpose::kProfiling);
    default:
      return false;
  }
}

}  // namespace

// Not variadic, so that all other calls go on by a tail call, and no frame of ours shows in a wait.
SAMPLER_EXPORT long InterposedSyscall(long number, long a, long b, long c, long d, long e,
                                      long f) asm("syscall");

long InterposedSyscall(long number, long a, long b, long c, long d, long e, long f) {
  if (IsWatched(number)) return WatchedSyscall(number, a, b, c, d, e, f);
  // An allocator may call this while it starts, and finding libc's would call the allocator.
  if (!RealFunctionsAreFound()) return PassOn(number, {a, b, c, d, e, f});
  const auto original = reinterpret_cast<SyscallFunction>(AddressOf(Real().syscall));
  if (number == SYS_futex && g_path_plan.is_followed)
    return FollowFutexCall(a, b, c, d, e, f, original);
  RememberWait(number, a);
  return original(number, a, b, c, d, e, f);
}

}  // namespace sampler::runtime
