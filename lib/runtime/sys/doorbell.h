#pragma once

#include "runtime/sys/futex.h"

namespace sampler::runtime {

// Lets any thread or signal handler wake one sleeper. A ring is never missed.
class Doorbell {
 public:
  void Ring() {
    if (rung_.exchange(1) == 0) FutexWake(rung_, 1);
  }

  void SleepUntil(Nanoseconds deadline) {
    if (rung_.load() == 0) FutexWait(rung_, 0, deadline);
    rung_.store(0);
  }

 private:
  FutexWord rung_{0};
};

inline constinit Doorbell g_collector_doorbell;

}  // namespace sampler::runtime
