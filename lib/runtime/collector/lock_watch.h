// Names the holders of the locks that threads wait for, and finds deadlocks. A mutex records its
// owner's thread id, and a read-write lock its writer's, so no locking function needs wrapping.
#pragma once

#include <span>

#include "runtime/collector/wait_observer.h"

namespace sampler::runtime {

class LockWatch {
 public:
  LockWatch(Recording& recording, LiveThreads& threads, WaitObserver& observer)
      : recording_(recording), threads_(threads), observer_(observer) {}

  // For the thread's latest sample.
  static void NoteSample(LiveThread& thread, const WatchedLocks::Held& held);

  // Before a look, which may end the wait: uses what the holder's newest samples say.
  void NameHolderFromSamples(LiveThread& waiter);

  // After a look at a thread that may be waiting for a lock.
  void Examine(LiveThread& waiter);

 private:
  LiveThread* HolderOf(Address owner_word);
  Index StackOfHolder(const LiveThread& waiter, LiveThread& holder);
  void SetHolder(LiveThread& waiter, Index thread, Index stack);
  void CheckForDeadlock(LiveThread& waiter);

  Recording& recording_;
  LiveThreads& threads_;
  WaitObserver& observer_;
};

}  // namespace sampler::runtime
