// sigaction and its older kin. libc's versions of those call its sigaction directly, past ours.
#include <atomic>
#include <cerrno>
#include <csignal>

#include "runtime/signals/dispositions.h"
#include "runtime/signals/own_signal.h"

namespace sampler::runtime {
namespace {

constinit std::atomic<SignalMask> g_interrupting_signals{0};  // Set by siginterrupt.

bool IsSignalNumber(int signal) { return signal >= 1 && signal <= kHighestSignal; }

SAMPLER_SIGNAL_SAFE sighandler_t SetHandler(int signal, sighandler_t handler, unsigned flags,
                                            bool masks_itself) {
  if (handler == SIG_ERR || !IsSignalNumber(signal)) {
    errno = EINVAL;
    return SIG_ERR;
  }
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = static_cast<int>(flags);
  if (masks_itself) MaskOf(action.sa_mask) = SignalBit(signal);
  struct sigaction before {};
  return ChangeHostAction(signal, &action, &before) == 0 ? before.sa_handler : SIG_ERR;
}

sighandler_t SetBsdHandler(int signal, sighandler_t handler) {
  const bool interrupts =
      IsSignalNumber(signal) && (g_interrupting_signals & SignalBit(signal)) != 0;
  return SetHandler(signal, handler, interrupts ? 0 : SA_RESTART, true);
}

sighandler_t SetSystemVHandler(int signal, sighandler_t handler) {
  return SetHandler(signal, handler, SA_RESETHAND | SA_NODEFER | SA_INTERRUPT, false);
}

}  // namespace

SAMPLER_EXPORT int sigaction(int signal, const struct sigaction* action,
                             struct sigaction* before) noexcept {
  return ChangeHostAction(signal, action, before);
}

SAMPLER_EXPORT int __sigaction(int signal, const struct sigaction* action,
                               struct sigaction* before) noexcept {
  return ChangeHostAction(signal, action, before);
}

SAMPLER_EXPORT sighandler_t signal(int number, sighandler_t handler) noexcept {
  return SetBsdHandler(number, handler);
}

SAMPLER_EXPORT sighandler_t bsd_signal(int signal, sighandler_t handler) noexcept {
  return SetBsdHandler(signal, handler);
}

SAMPLER_EXPORT sighandler_t sysv_signal(int signal, sighandler_t handler) noexcept {
  return SetSystemVHandler(signal, handler);
}

// What signal() becomes in strict ISO C.
SAMPLER_EXPORT sighandler_t __sysv_signal(int signal, sighandler_t handler) noexcept {
  return SetSystemVHandler(signal, handler);
}

SAMPLER_EXPORT int sigignore(int signal) noexcept {
  return SetHandler(signal, SIG_IGN, 0, false) == SIG_ERR ? -1 : 0;
}

SAMPLER_EXPORT sighandler_t sigset(int signal, sighandler_t handler) noexcept {
  struct sigaction before {};
  if (ChangeHostAction(signal, nullptr, &before) != 0) return SIG_ERR;
  if (handler != SIG_HOLD && SetHandler(signal, handler, 0, false) == SIG_ERR) return SIG_ERR;
  sigset_t only{};
  MaskOf(only) = SignalBit(signal);
  sigset_t mask_before{};
  ChangeHostMask(handler == SIG_HOLD ? SIG_BLOCK : SIG_UNBLOCK, &only, &mask_before);
  return (MaskOf(mask_before) & SignalBit(signal)) != 0 ? SIG_HOLD : before.sa_handler;
}

SAMPLER_EXPORT int siginterrupt(int signal, int interrupts) noexcept {
  struct sigaction action {};
  if (ChangeHostAction(signal, nullptr, &action) != 0) return -1;
  if (interrupts != 0) {
    g_interrupting_signals |= SignalBit(signal);
    action.sa_flags &= ~SA_RESTART;
  } else {
    g_interrupting_signals &= ~SignalBit(signal);
    action.sa_flags |= SA_RESTART;
  }
  return ChangeHostAction(signal, &action, nullptr);
}

}  // namespace sampler::runtime
