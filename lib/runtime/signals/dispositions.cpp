#include "runtime/signals/dispositions.h"

#include <sys/mman.h>

#include <mutex>

#include "runtime/signals/go_runtime.h"
#include "runtime/signals/own_signal.h"
#include "runtime/signals/shadow.h"
#include "runtime/sys/real_functions.h"

namespace sampler::runtime {
namespace {

// The standard signals that can be caught and whose default action ends the process.
constexpr SignalMask kFatalSignals =
    SignalBit(SIGHUP) | SignalBit(SIGINT) | SignalBit(SIGQUIT) | SignalBit(SIGILL) |
    SignalBit(SIGTRAP) | SignalBit(SIGABRT) | SignalBit(SIGBUS) | SignalBit(SIGFPE) |
    SignalBit(SIGUSR1) | SignalBit(SIGSEGV) | SignalBit(SIGUSR2) | SignalBit(SIGPIPE) |
    SignalBit(SIGALRM) | SignalBit(SIGTERM) | SignalBit(SIGXCPU) | SignalBit(SIGXFSZ) |
    SignalBit(SIGVTALRM) | SignalBit(SIGPROF) | SignalBit(SIGIO) | SignalBit(SIGSYS);
constexpr SignalMask kUnblockableSignals = SignalBit(SIGKILL) | SignalBit(SIGSTOP);
constexpr int kRestorerFlag = 0x04000000;  // libc adds it to every action.

// The kernel wipes this page in any child with memory of its own, even one that clone() made.
struct alignas(kLargestPageBytes) ForkMark {
  std::atomic<bool> shadow_has_owner;
};
constinit ForkMark g_fork_mark{};

HostAction FromLibc(const struct sigaction& action) {
  return {action.sa_handler, MaskOf(action.sa_mask), action.sa_flags, action.sa_restorer};
}

struct sigaction ToLibc(const HostAction& host) {
  struct sigaction action {};
  action.sa_handler = host.handler;
  MaskOf(action.sa_mask) = host.mask;
  action.sa_flags = host.flags;
  action.sa_restorer = host.restorer;
  return action;
}

bool NeedsDispatcher(int signal, const HostAction& host) {
  const SignalMask bit = SignalBit(signal);
  if (signal == OwnSignal() || (g_shadow.control.by_request & bit) != 0) return true;
  if (host.is_ignored()) return false;
  if (host.is_default()) {
    // The kernel spares a namespace's first process the default actions; a handler would wake it.
    const SignalMask fatal = g_shadow.owner == 1 ? kFaults : kFatalSignals;
    return ((fatal | g_shadow.control.by_default) & bit) != 0;
  }
  const bool needs_us =
      signal == SIGABRT || host.Has(SA_ONSTACK | SA_RESETHAND) || HasChoiceOfHandler(signal);
  return needs_us && !IsGoHandler(ToLibc(host));
}

struct sigaction RealActionFor(int signal, const HostAction& host) {
  struct sigaction action = ToLibc(host);
  if (!NeedsDispatcher(signal, host)) {
    // Handlers are sampled like any other code.
    MaskOf(action.sa_mask) &= ~OwnSignalBit();
    return action;
  }
  const bool restarts = signal == OwnSignal() || !host.is_handled() || host.Has(SA_RESTART);
  action.sa_sigaction = DispatchSignal;
  MaskOf(action.sa_mask) = kAllSignals;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | (restarts ? SA_RESTART : 0) |
                    (host.flags & (SA_NOCLDSTOP | SA_NOCLDWAIT));
  return action;
}

void InstallRealAction(int signal) {
  const struct sigaction action = RealActionFor(signal, g_shadow.actions[signal]);
  Real().sigaction(signal, &action, nullptr);
}

// libc and raw system calls can change an action unseen, so the kernel's answer comes first.
HostAction AsHostSeesIt(int signal, const struct sigaction& real) {
  const HostAction& shadow = g_shadow.actions[signal];
  if (real.sa_sigaction == DispatchSignal) return shadow;
  HostAction seen = FromLibc(real);
  if (seen.handler == shadow.handler) seen.mask |= shadow.mask & OwnSignalBit();
  return seen;
}

void RememberHostAction(int signal, HostAction action) {
  struct sigaction own {};
  Real().sigaction(OwnSignal(), nullptr, &own);
  action.mask &= ~kUnblockableSignals;
  action.flags |= kRestorerFlag;
  action.restorer = own.sa_restorer;
  g_shadow.actions[signal] = action;
}

void BecomeOwner() {
  g_shadow.owner = ProcessId();
  g_fork_mark.shadow_has_owner = true;
}

// False in a vfork child.
bool OwnsShadow() {
  if (!g_fork_mark.shadow_has_owner) AdoptDispositionsInChild();
  return ProcessId() == g_shadow.owner;
}

}  // namespace

void TakeOverSignals(const SignalHooks& hooks, ControlSignals control) {
  const SignalsBlocked blocked;
  const std::lock_guard hold(g_shadow.mutex);
  g_shadow.hooks = hooks;
  g_shadow.control = control;
  Syscall(SYS_madvise, &g_fork_mark, sizeof g_fork_mark, MADV_WIPEONFORK);
  BecomeOwner();
  for (int signal = 1; signal <= kHighestSignal; ++signal) {
    struct sigaction current {};
    if (Real().sigaction(signal, nullptr, &current) != 0) continue;
    g_shadow.actions[signal] = FromLibc(current);
    if (NeedsDispatcher(signal, g_shadow.actions[signal])) InstallRealAction(signal);
  }
}

bool OwnsSignals() { return g_shadow.owner != 0 && OwnsShadow(); }

void GiveSignalsBack() {
  const SignalsBlocked blocked;
  const std::lock_guard hold(g_shadow.mutex);
  for (int signal = 1; signal <= kHighestSignal; ++signal) {
    struct sigaction real {};
    if (Real().sigaction(signal, nullptr, &real) != 0 || real.sa_sigaction != DispatchSignal)
      continue;
    // Ignoring ours discards the samples that are still on their way.
    const struct sigaction ignore = ToLibc({.handler = SIG_IGN});
    if (signal == OwnSignal()) Real().sigaction(signal, &ignore, nullptr);
    const struct sigaction host = ToLibc(g_shadow.actions[signal]);
    Real().sigaction(signal, &host, nullptr);
  }
  g_shadow.control = {};
  g_shadow.owner = 0;
  ReleaseOwnSignal();
}

void AdoptDispositionsInChild() {
  if (g_shadow.owner == 0) return;
  g_shadow.mutex.Reset();
  const bool parent_was_first = g_shadow.owner == 1;
  BecomeOwner();
  if (parent_was_first == (g_shadow.owner == 1)) return;
  for (int signal = 1; signal <= kHighestSignal; ++signal) {
    struct sigaction real {};
    if ((kFatalSignals & SignalBit(signal)) == 0) continue;
    Real().sigaction(signal, nullptr, &real);
    g_shadow.actions[signal] = AsHostSeesIt(signal, real);
    if (g_shadow.actions[signal].is_default()) InstallRealAction(signal);
  }
}

int ChangeHostAction(int signal, const struct sigaction* action, struct sigaction* before) {
  if (g_shadow.owner == 0 || signal < 1 || signal > kHighestSignal) {
    return Real().sigaction(signal, action, before);
  }
  const bool owns_shadow = OwnsShadow();
  const HostAction wanted = action != nullptr ? FromLibc(*action) : HostAction{};
  HostAction seen;
  {
    const SignalsBlocked blocked;
    std::optional<std::lock_guard<Mutex>> hold;
    if (owns_shadow) hold.emplace(g_shadow.mutex);
    const struct sigaction real = owns_shadow ? RealActionFor(signal, wanted) : ToLibc(wanted);
    struct sigaction real_before {};
    if (Real().sigaction(signal, action ? &real : nullptr, &real_before) != 0) return -1;
    seen = AsHostSeesIt(signal, real_before);
    if (action != nullptr && owns_shadow) RememberHostAction(signal, wanted);
    if (action != nullptr && owns_shadow && IsGoHandler(*action)) WatchGoExit(*action);
  }
  if (before != nullptr) *before = ToLibc(seen);
  return 0;
}

HostAction TakeHostActionForDelivery(int signal) {
  if (!OwnsShadow()) return g_shadow.actions[signal];
  const std::lock_guard hold(g_shadow.mutex);
  const HostAction action = g_shadow.actions[signal];
  if (action.is_handled() && action.Has(SA_RESETHAND)) {
    g_shadow.actions[signal].handler = SIG_DFL;
    InstallRealAction(signal);
  }
  return action;
}

void NoteSignalAccepted(int signal) {
  if (signal < 1) return;
  g_shadow.accepted_by_host |= SignalBit(signal);
  if ((g_shadow.control.by_request & SignalBit(signal)) != 0) g_shadow.hooks.control(signal);
}

void NoteSignalsReadFromDescriptor(SignalMask signals) { g_shadow.accepted_by_host |= signals; }

bool WouldKillCaller(int signal) {
  if (signal < 1 || signal > kHighestSignal || g_shadow.owner <= 1) return false;
  const SignalMask control = g_shadow.control.by_default | g_shadow.control.by_request;
  if ((kFatalSignals & ~control & SignalBit(signal)) == 0) return false;
  if (!g_shadow.actions[signal].is_default()) return false;
  struct sigaction real {};
  Real().sigaction(signal, nullptr, &real);
  return real.sa_sigaction == DispatchSignal &&
         (ChangeRealMask(SIG_BLOCK, 0) & SignalBit(signal)) == 0;
}

SignalMask ControlSignalsTakenByHost() {
  SignalMask taken = g_shadow.accepted_by_host;
  for (int signal = 1; signal <= kHighestSignal; ++signal) {
    if (!g_shadow.actions[signal].is_default()) taken |= SignalBit(signal);
  }
  return taken & g_shadow.control.by_default;
}

IgnoredSignalsMadeReal::IgnoredSignalsMadeReal() {
  const SignalMask always_ours = OwnSignalBit() | g_shadow.control.by_request;
  for (int signal = 1; signal <= kHighestSignal; ++signal) {
    const HostAction& host = g_shadow.actions[signal];
    if ((always_ours & SignalBit(signal)) == 0 || !host.is_ignored()) continue;
    const struct sigaction ignore = ToLibc(host);
    Real().sigaction(signal, &ignore, nullptr);
    ignored_ |= SignalBit(signal);
  }
}

IgnoredSignalsMadeReal::~IgnoredSignalsMadeReal() {
  for (int signal = 1; signal <= kHighestSignal; ++signal) {
    if ((ignored_ & SignalBit(signal)) != 0) InstallRealAction(signal);
  }
}

}  // namespace sampler::runtime
