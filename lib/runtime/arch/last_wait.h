// On aarch64 a system call's result overwrites its first argument, and the kernel shows a signal
// handler no copy. To repeat a wait that our signal has ended, we keep one ourselves. The
// return address also gives the collector the link register, which /proc doesn't show.
#pragma once

#include "runtime/sys/safe_read.h"
#include "runtime/sys/syscall.h"

namespace sampler::runtime {

struct LastWait {
  long number = 0;
  long first_argument = 0;
  Address return_address = 0;  // Tells this call from one that passed no wrapper of ours.

  // The stack pointer at an EINTR that a handler of the host's has seen.
  Address seen_interruption = 0;
};

inline constinit thread_local LastWait t_last_wait;

// For a wrapper that goes on to the real function by a tail call.
[[gnu::always_inline]] inline void RememberWait(long number, long first_argument) {
  if constexpr (!kSyscallsKeepArguments) {
    t_last_wait = {number, first_argument, AddressOf(__builtin_return_address(0))};
  }
}

}  // namespace sampler::runtime
