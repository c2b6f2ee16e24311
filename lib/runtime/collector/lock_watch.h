// Names the holders of the mutexes that threads wait for, and finds deadlocks. A pthread_mutex_t
// records its owner's thread id, so no locking function needs wrapping.
#pragma once

#include <span>

#include "runtime/collector/wait_observer.h"

namespace sampler::runtime {

class LockWatch {
 public:
  LockWatch(Recording& recording, LiveThreads& threads, WaitObserver& observer)
      : recording_(recording), threads_(threads), observer_(observer) {}

  // Before a look, which may end the wait: uses what the holder's newest samples say.
  void NameHolderFromSamples(LiveThread& waiter);

  // After a look at a thread that may be waiting for a mutex.
  void Examine(LiveThread& waiter);

 private:
  LiveThread* HolderOf(Address mutex);
  Index StackOfHolder(const LiveThread& waiter, LiveThread& holder);
  void SetHolder(LiveThread& waiter, Index thread, Index stack);
  void CheckForDeadlock(LiveThread& waiter);

  Recording& recording_;
  LiveThreads& threads_;
  WaitObserver& observer_;
};

}  // namespace sampler::runtime
