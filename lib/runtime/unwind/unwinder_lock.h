#pragma once

#include "runtime/sys/annotations.h"

namespace sampler::runtime {

// Admits one thread at a time to libunwind, whose own locks do nothing while glibc believes that
// there is one thread, and to the tables that it fills. Functions that need it take it as an
// argument. The holder must have all signals blocked. It gives up rather than wait long.
class UnwinderLock {
 public:
  SAMPLER_SIGNAL_SAFE UnwinderLock();
  UnwinderLock(const UnwinderLock&) = delete;
  UnwinderLock& operator=(const UnwinderLock&) = delete;
  SAMPLER_SIGNAL_SAFE ~UnwinderLock();

  bool held() const { return held_; }

 private:
  bool held_;
};

// Set while libunwind works for us. Interposers then refuse the calls that it has no need of.
inline constinit thread_local bool t_inside_libunwind = false;

// A fork must not catch another thread inside libunwind.
void LockUnwinderForFork();
void UnlockUnwinderAfterFork();

}  // namespace sampler::runtime
