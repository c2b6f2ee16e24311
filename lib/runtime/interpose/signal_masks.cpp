// Masks, alternate stacks, and the calls that take signals off the queue.
#include <cerrno>
#include <csetjmp>
#include <csignal>

#include "runtime/signals/alternate_stack.h"
#include "runtime/signals/dispositions.h"
#include "runtime/signals/own_signal.h"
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

}  // namespace

SAMPLER_EXPORT int pthread_sigmask(int how, const sigset_t* set, sigset_t* before) noexcept {
  return ChangeHostMask(how, set, before);
}

SAMPLER_EXPORT int sigprocmask(int how, const sigset_t* set, sigset_t* before) noexcept {
  // libunwind blocks signals around its locks. For us they are blocked already; for a host that
  // uses it too, ours must really be, or the handler would meet those locks held.
  if (t_inside_libunwind) return 0;
  const bool from_libunwind = IsInLibunwind(AddressOf(__builtin_return_address(0)));
  const int error =
      from_libunwind ? Real().pthread_sigmask(how, set, before) : ChangeHostMask(how, set, before);
  return static_cast<int>(WithErrno(-error));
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
  const sigset_t hosts = WithoutOwnSignal(*set);
  const int error = Real().sigwait(&hosts, signal);
  if (error == 0) Accepted(*signal);
  return error;
}

SAMPLER_EXPORT int sigwaitinfo(const sigset_t* set, siginfo_t* info) {
  const sigset_t hosts = WithoutOwnSignal(*set);
  return Accepted(Real().sigwaitinfo(&hosts, info));
}

SAMPLER_EXPORT int sigtimedwait(const sigset_t* set, siginfo_t* info, const timespec* timeout) {
  const sigset_t hosts = WithoutOwnSignal(*set);
  return Accepted(Real().sigtimedwait(&hosts, info, timeout));
}

SAMPLER_EXPORT int signalfd(int descriptor, const sigset_t* set, int flags) noexcept {
  const sigset_t hosts = WithoutOwnSignal(*set);
  return Real().signalfd(descriptor, &hosts, flags);
}

}  // namespace sampler::runtime
