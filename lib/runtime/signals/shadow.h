// What dispositions.cpp and dispatcher.cpp share. Private to this folder.
#pragma once

#include <array>
#include <atomic>
#include <csignal>

#include "runtime/signals/dispositions.h"
#include "runtime/sys/futex.h"

namespace sampler::runtime {

inline constexpr SignalMask kFaults =
    SignalBit(SIGILL) | SignalBit(SIGBUS) | SignalBit(SIGFPE) | SignalBit(SIGSEGV);

struct HostAction {
  void (*handler)(int) = nullptr;  // SIG_DFL.
  SignalMask mask = 0;
  int flags = 0;
  void (*restorer)() = nullptr;

  bool is_default() const { return handler == SIG_DFL; }
  bool is_ignored() const { return handler == SIG_IGN; }
  bool is_handled() const { return !is_default() && !is_ignored(); }
  bool Has(unsigned flag) const { return (static_cast<unsigned>(flags) & flag) != 0; }
};

struct SignalShadow {
  Mutex mutex;  // Guards `actions`. Held only with all signals blocked.
  std::array<HostAction, kHighestSignal + 1> actions{};
  SignalHooks hooks{};
  ControlSignals control;
  std::atomic<SignalMask> accepted_by_host{0};
  pid_t owner = 0;  // A vfork child shares this memory and must leave it alone.
};

inline constinit SignalShadow g_shadow;

inline bool HasChoiceOfHandler(int signal) {
  return g_choose_fault_handler != nullptr && (kFaults & SignalBit(signal)) != 0;
}

// The action that the host has for a signal being delivered. Applies SA_RESETHAND.
SAMPLER_SIGNAL_SAFE HostAction TakeHostActionForDelivery(int signal);

SAMPLER_SIGNAL_SAFE void DispatchSignal(int signal, siginfo_t* info, void* context);

}  // namespace sampler::runtime
