#include "runtime/unwind/unwinder_lock.h"

#include "runtime/sys/futex.h"

namespace sampler::runtime {
namespace {

// A holder needs microseconds, but it may have lost its core. Sleeping hands it ours.
constexpr Nanoseconds kLongestUnwinderWait = 50 * kNsPerMs;

constinit Mutex g_unwinder_mutex;

// The forking thread holds the mutex without using libunwind, so its own handler may go ahead.
constinit thread_local volatile bool t_holds_unwinder_for_fork = false;

}  // namespace

UnwinderLock::UnwinderLock()
    : held_(t_holds_unwinder_for_fork || g_unwinder_mutex.LockUntil(Now() + kLongestUnwinderWait)) {
  t_inside_libunwind = held_;
}

UnwinderLock::~UnwinderLock() {
  t_inside_libunwind = false;
  if (held_ && !t_holds_unwinder_for_fork) g_unwinder_mutex.unlock();
}

void LockUnwinderForFork() {
  g_unwinder_mutex.lock();
  t_holds_unwinder_for_fork = true;
}

void UnlockUnwinderAfterFork() {
  t_holds_unwinder_for_fork = false;
  g_unwinder_mutex.unlock();
}

}  // namespace sampler::runtime
