// Mutexes, condition variables, rwlocks, spinlocks, semaphores, barriers, joins and futexes.
//
// A look at the lock's own word tells whether it is free, or awaited. If so, the call goes straight
// on to the original. Where that look is overtaken, the wait is left without a waker.
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <threads.h>

#include "runtime/wakers/families.h"
#include "runtime/wakers/wakers.h"

namespace sampler::runtime {
namespace {

// These layouts are glibc's since 2.25.
constexpr int kContendedMutex = 2;
constexpr unsigned kRwlockInWritePhase = 1;
constexpr unsigned kRwlockHasWriter = 2;
struct BarrierCounts {
  unsigned arrivals;
  unsigned current_round;
  unsigned threads;
};

constinit int g_free_spinlock = 0;

template <typename Word>
auto Peek(const Word& word) {
  return __atomic_load_n(&word, __ATOMIC_RELAXED);
}

bool IsFreeMutex(pthread_mutex_t* mutex) { return Peek(mutex->__data.__lock) == 0; }
bool IsFreeSpinlock(pthread_spinlock_t* lock) { return *lock == g_free_spinlock; }
bool IsFreeToRead(pthread_rwlock_t* lock) {
  return (Peek(lock->__data.__readers) & kRwlockHasWriter) == 0;
}
bool IsFreeToWrite(pthread_rwlock_t* lock) {
  return (Peek(lock->__data.__readers) & ~kRwlockInWritePhase) == 0;
}

// A robust mutex, or one that inherits priority, has FUTEX_WAITERS in its sign.
bool IsContended(pthread_mutex_t* mutex) {
  const int word = Peek(mutex->__data.__lock);
  return word == kContendedMutex || word < 0;
}

// Its address, or a thread's id.
template <typename Object>
Address KeyOf(Object object) {
  if constexpr (std::is_pointer_v<Object>) {
    return AddressOf(object);
  } else {
    return object;
  }
}

// `Rest` are such arguments as a clock and a deadline.
template <typename Object, typename... Rest>
struct LockCalls {
  using Original = int (*)(Object, Rest...);

  [[gnu::noinline]] static int Await(Object object, Rest... rest, Original original) {
    HandoffWait wait(KeyOf(object));
    const int error = original(object, rest...);
    wait.End(EndByError(error));
    return error;
  }

  template <auto kIsFree>
  static int Acquire(Object lock, Rest... rest, Original original) {
    return kIsFree(lock) ? original(lock, rest...) : Await(lock, rest..., original);
  }

  [[gnu::noinline]] static int OfferAndWake(Object object, Original original) {
    Offer(KeyOf(object));
    return original(object);
  }

  static int Wake(Object object, Original original) {
    return IsAwaited(KeyOf(object)) ? OfferAndWake(object, original) : original(object);
  }
};

template <auto kIsFree, typename Lock>
void FollowLock(std::string_view plain, std::string_view timed, std::string_view clocked) {
  FollowInGlibc(RedirectTo(plain, LockCalls<Lock*>::template Acquire<kIsFree>));
  FollowInGlibc(RedirectTo(timed, LockCalls<Lock*, const timespec*>::template Acquire<kIsFree>));
  FollowInGlibc(
      RedirectTo(clocked, LockCalls<Lock*, clockid_t, const timespec*>::template Acquire<kIsFree>));
}

int UnlockMutex(pthread_mutex_t* mutex, int (*original)(pthread_mutex_t*)) {
  return IsContended(mutex) ? LockCalls<pthread_mutex_t*>::OfferAndWake(mutex, original)
                            : original(mutex);
}

template <typename... Rest>
struct SignalWaits {
  static int OnCondition(pthread_cond_t* condition, pthread_mutex_t* mutex, Rest... rest,
                         int (*original)(pthread_cond_t*, pthread_mutex_t*, Rest...)) {
    if (IsContended(mutex)) Offer(AddressOf(mutex));  // The wait unlocks it.
    HandoffWait wait(AddressOf(condition));
    const int error = original(condition, mutex, rest...);
    // Without a signal the wake was spurious, and the mutex didn't end the wait either.
    if (error == 0 && wait.Consider(AddressOf(condition))) wait.Consider(AddressOf(mutex));
    wait.End(EndByError(error));
    return error;
  }

  static int OnSemaphore(sem_t* semaphore, Rest... rest, int (*original)(sem_t*, Rest...)) {
    if (Peek(*reinterpret_cast<unsigned*>(semaphore)) > 0) return original(semaphore, rest...);
    HandoffWait wait(AddressOf(semaphore));
    const int result = original(semaphore, rest...);
    wait.End(EndByError(result == 0 ? 0 : errno));
    return result;
  }
};

int AwaitBarrier(pthread_barrier_t* barrier, int (*original)(pthread_barrier_t*)) {
  const auto& counts = *reinterpret_cast<BarrierCounts*>(barrier);
  const unsigned round = Peek(counts.arrivals) / std::max(Peek(counts.threads), 1U);
  HandoffWait wait = ArriveAtBarrier(KeyOfRound(AddressOf(barrier), round));
  const int result = original(barrier);
  wait.End(WaitEnd::kWoken);
  return result;
}

}  // namespace

void FollowLocks() {
  FollowLock<IsFreeMutex, pthread_mutex_t>("pthread_mutex_lock", "pthread_mutex_timedlock",
                                           "pthread_mutex_clocklock");
  FollowInGlibc(RedirectTo("pthread_mutex_unlock", UnlockMutex));

  FollowLock<IsFreeToRead, pthread_rwlock_t>("pthread_rwlock_rdlock", "pthread_rwlock_timedrdlock",
                                             "pthread_rwlock_clockrdlock");
  FollowLock<IsFreeToWrite, pthread_rwlock_t>("pthread_rwlock_wrlock", "pthread_rwlock_timedwrlock",
                                              "pthread_rwlock_clockwrlock");
  FollowInGlibc(RedirectTo("pthread_rwlock_unlock", LockCalls<pthread_rwlock_t*>::Wake));

  pthread_spinlock_t spinlock{};
  pthread_spin_init(&spinlock, PTHREAD_PROCESS_PRIVATE);
  g_free_spinlock = spinlock;
  FollowInGlibc(
      RedirectTo("pthread_spin_lock", LockCalls<pthread_spinlock_t*>::Acquire<IsFreeSpinlock>));
  FollowInGlibc(RedirectTo("pthread_spin_unlock", LockCalls<pthread_spinlock_t*>::Wake));

  FollowInGlibc(RedirectTo("pthread_cond_wait", SignalWaits<>::OnCondition));
  FollowInGlibc(RedirectTo("pthread_cond_timedwait", SignalWaits<const timespec*>::OnCondition));
  FollowInGlibc(
      RedirectTo("pthread_cond_clockwait", SignalWaits<clockid_t, const timespec*>::OnCondition));
  FollowInGlibc(RedirectTo("pthread_cond_signal", LockCalls<pthread_cond_t*>::Wake));
  FollowInGlibc(RedirectTo("pthread_cond_broadcast", LockCalls<pthread_cond_t*>::Wake));

  FollowInGlibc(RedirectTo("sem_wait", SignalWaits<>::OnSemaphore));
  FollowInGlibc(RedirectTo("sem_timedwait", SignalWaits<const timespec*>::OnSemaphore));
  FollowInGlibc(RedirectTo("sem_clockwait", SignalWaits<clockid_t, const timespec*>::OnSemaphore));
  FollowInGlibc(RedirectTo("sem_post", LockCalls<sem_t*>::Wake));

  FollowInGlibc(RedirectTo("pthread_barrier_wait", AwaitBarrier));

  // A thread offers its token under its id when it ends. thrd_success is 0.
  FollowInGlibc(RedirectTo("pthread_join", LockCalls<pthread_t, void**>::Await));
  FollowInGlibc(RedirectTo("thrd_join", LockCalls<thrd_t, int*>::Await));
  FollowInGlibc(
      RedirectTo("pthread_timedjoin_np", LockCalls<pthread_t, void**, const timespec*>::Await));
  FollowInGlibc(RedirectTo("pthread_clockjoin_np",
                           LockCalls<pthread_t, void**, clockid_t, const timespec*>::Await));
}

long FollowFutexCall(long word, long operation, long c, long d, long e, long f,
                     SyscallFunction original) {
  const auto key = static_cast<Address>(word);
  switch (operation & FUTEX_CMD_MASK) {
    case FUTEX_WAIT:
    case FUTEX_WAIT_BITSET:
    case FUTEX_LOCK_PI: {
      HandoffWait wait(key);
      const long result = original(SYS_futex, word, operation, c, d, e, f);
      wait.End(EndByError(result == 0 ? 0 : errno));
      return result;
    }
    case FUTEX_WAKE:
    case FUTEX_WAKE_BITSET:
    case FUTEX_WAKE_OP:
    case FUTEX_UNLOCK_PI:
      OfferIfAwaited(key);
      break;
    default:
      break;
  }
  return original(SYS_futex, word, operation, c, d, e, f);
}

}  // namespace sampler::runtime
