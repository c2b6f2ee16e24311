// Masks, alternate stacks, and the calls that take signals off the queue.
#include <ucontext.h>

#include <cerrno>
#include <csetjmp>
#include <csignal>

#include "runtime/signals/alternate_stack.h"
#include "runtime/signals/dispositions.h"
#include "runtime/signals/own_signal.h"
#include "runtime/sys/address_probe.h"
#include "runtime/sys/errno_saver.h"
#include "runtime/sys/real_functions.h"
#include "runtime/unwind/libunwind_adapter.h"

namespace sampler::runtime {
namespace {

int Accepted(int signal) {
  const ErrnoSaver errno_saver;
  NoteSignalAccepted(signal);
  return signal;
}

// libunwind blocks signals around its locks, by either function. For us they are blocked already;
// for a host that uses it too, ours must really be, or the handler would meet those locks held.
int ChangeMaskFor(Address caller, int how, const sigset_t* set, sigset_t* before) {
  if (t_inside_libunwind) return 0;
  if (IsInLibunwind(caller)) return Real().pthread_sigmask(how, set, before);
  return ChangeHostMask(how, set, before);
}

// Waits with the set less our signal. A set that can't be read is left to the kernel to refuse.
template <typename Wait>
int WaitForHostSignal(const sigset_t* set, siginfo_t* info, const Wait& wait) {
  if (!CanRead(&set->__val[0])) return wait(set);
  if (TakeHeldSignal(*set, info)) return OwnSignal();
  const sigset_t hosts = WithoutOwnSignal(*set);
  return Accepted(wait(&hosts));
}

}  // namespace

// SIGRTMAX, which another library's constructor may ask for before ours has run.
SAMPLER_EXPORT int __libc_current_sigrtmax() noexcept {
  LowerSigrtmax();
  return Real().__libc_current_sigrtmax();
}

SAMPLER_EXPORT int pthread_sigmask(int how, const sigset_t* set, sigset_t* before) noexcept {
  return ChangeMaskFor(AddressOf(__builtin_return_address(0)), how, set, before);
}

SAMPLER_EXPORT int sigprocmask(int how, const sigset_t* set, sigset_t* before) noexcept {
  const int error = ChangeMaskFor(AddressOf(__builtin_return_address(0)), how, set, before);
  return static_cast<int>(WithErrno(-error));
}

SAMPLER_EXPORT int sigpending(sigset_t* set) noexcept {
  const long result = Syscall(SYS_rt_sigpending, set, sizeof(SignalMask));
  if (result == 0) MaskOf(*set) = PendingForHost();
  return static_cast<int>(WithErrno(result));
}

// Both go on by a tail call.
SAMPLER_EXPORT int setcontext(const ucontext_t* next) noexcept {
  OpenFullMaskToSamples(const_cast<ucontext_t*>(next)->uc_sigmask);
  return Real().setcontext(next);
}

SAMPLER_EXPORT int swapcontext(ucontext_t* current, const ucontext_t* next) noexcept {
  OpenFullMaskToSamples(const_cast<ucontext_t*>(next)->uc_sigmask);
  return Real().swapcontext(current, next);
}

SAMPLER_EXPORT int sigaltstack(const stack_t* stack, stack_t* before) noexcept {
  return static_cast<int>(WithErrno(ChangeHostAlternateStack(stack, before)));
}

// _FORTIFY_SOURCE's longjmp asks the kernel whether it is leaving an alternate stack.
SAMPLER_EXPORT void __longjmp_chk(sigjmp_buf environment, int value) noexcept {
  if (IsOnShadowedAlternateStack()) siglongjmp(environment, value);
  Real().__longjmp_chk(environment, value);
}

SAMPLER_EXPORT int sigwait(const sigset_t* set, int* signal) {
  int error = 0;
  const int accepted = WaitForHostSignal(set, nullptr, [&](const sigset_t* hosts) {
    error = Real().sigwait(hosts, signal);
    return error == 0 ? *signal : 0;
  });
  if (error == 0) *signal = accepted;
  return error;
}

SAMPLER_EXPORT int sigwaitinfo(const sigset_t* set, siginfo_t* info) {
  return WaitForHostSignal(set, info,
                           [&](const sigset_t* hosts) { return Real().sigwaitinfo(hosts, info); });
}

SAMPLER_EXPORT int sigtimedwait(const sigset_t* set, siginfo_t* info, const timespec* timeout) {
  return WaitForHostSignal(
      set, info, [&](const sigset_t* hosts) { return Real().sigtimedwait(hosts, info, timeout); });
}

SAMPLER_EXPORT int signalfd(int descriptor, const sigset_t* set, int flags) noexcept {
  if (!CanRead(&set->__val[0])) return Real().signalfd(descriptor, set, flags);
  const sigset_t hosts = WithoutOwnSignal(*set);
  NoteSignalsReadFromDescriptor(MaskOf(hosts));
  return Real().signalfd(descriptor, &hosts, flags);
}

}  // namespace sampler::runtime
