// A thread that glibc does not know of.
//
// One pthread would turn off the single-thread fast paths of glibc and libstdc++, and so slow the
// host and bend its profile. Code on a bare thread may call only those parts of libc that keep no
// state (string functions, the clock): never malloc, stdio, the loader or pthreads.
#pragma once

#include <sys/types.h>

#include <cstddef>

#include "runtime/sys/futex.h"

namespace sampler::runtime {

class BareThread {
 public:
  // Runs `body`, which must end in Exit(), with all signals blocked. Returns 0 or -errno.
  long Start(void (*body)());

  [[noreturn]] static void Exit(int status = 0);

  // Waits until the thread's memory may be used again.
  bool Join(Nanoseconds deadline) const;

  pid_t tid() const { return static_cast<pid_t>(tid_.load()); }

 private:
  FutexWord tid_{0};  // The kernel sets it, and clears it when the thread ends.
  static inline std::byte* memory_ = nullptr;  // So only one may run at a time.
};

}  // namespace sampler::runtime
