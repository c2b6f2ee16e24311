// The kernel's signal masks: one word, with signal N at bit N-1. All of this is signal-safe.
#pragma once

#include <csignal>
#include <cstdint>

#include "runtime/sys/syscall.h"

namespace sampler::runtime {

using SignalMask = std::uint64_t;
inline constexpr SignalMask kAllSignals = ~SignalMask{0};
inline constexpr int kHighestSignal = 64;

constexpr SignalMask SignalBit(int signal) {
  return SignalMask{1} << static_cast<unsigned>(signal - 1);
}

// The part of a sigset_t that the kernel reads and writes.
inline SignalMask& MaskOf(sigset_t& set) { return set.__val[0]; }
inline SignalMask MaskOf(const sigset_t& set) { return set.__val[0]; }

// Returns the calling thread's mask from before.
inline SignalMask ChangeRealMask(int how, SignalMask mask) {
  SignalMask before = 0;
  Syscall(SYS_rt_sigprocmask, how, &mask, &before, sizeof mask);
  return before;
}

inline SignalMask PendingSignals() {
  SignalMask pending = 0;
  Syscall(SYS_rt_sigpending, &pending, sizeof pending);
  return pending;
}

// Takes pending signals of `mask` off the calling thread's queue.
inline void DiscardPendingSignals(SignalMask mask) {
  const timespec no_wait{};
  while (Syscall(SYS_rt_sigtimedwait, &mask, nullptr, &no_wait, sizeof mask) > 0) {
  }
}

// Queues a signal for the calling thread, with the details that it came with if there is room.
inline void SendToOwnThread(const siginfo_t& info) {
  if (Syscall(SYS_rt_tgsigqueueinfo, ProcessId(), ThreadId(), info.si_signo, &info) != 0) {
    Syscall(SYS_tgkill, ProcessId(), ThreadId(), info.si_signo);
  }
}

// Keeps every handler off the calling thread for a scope.
class SignalsBlocked {
 public:
  SignalsBlocked() = default;
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;
  ~SignalsBlocked() { ChangeRealMask(SIG_SETMASK, before_); }

 private:
  SignalMask before_ = ChangeRealMask(SIG_BLOCK, kAllSignals);
};

}  // namespace sampler::runtime
