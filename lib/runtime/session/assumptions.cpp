#include "runtime/session/assumptions.h"

#include <pthread.h>

#include "runtime/collector/wait_reason.h"
#include "runtime/unwind/libunwind_adapter.h"
#include "runtime/unwind/syscall_gates.h"

namespace sampler::runtime {

void TestMutexLayout() {
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&mutex);
  g_mutexes_name_holders = mutex.__data.__owner == ThreadId();
  pthread_mutex_unlock(&mutex);
  pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
  pthread_rwlock_wrlock(&lock);
  g_mutexes_name_holders &= lock.__data.__cur_writer == ThreadId();
  pthread_rwlock_unlock(&lock);
}

void NoteFailedAssumptions(Notes& notes) {
  if (LibunwindFailedItsTest()) {
    notes.Add("no-libunwind",
              "Stacks are incomplete: this version of libunwind fails our test of it. Use the "
              "tarball, which has its own.");
  }
  if (SyscallsAreMadeInAnUnknownWay()) {
    notes.Add("unknown-libc",
              "This glibc makes system calls in a way that Sampler doesn't know. Their time may be "
              "in unnamed functions of libc, and a wait may rarely fail with EINTR.");
  }
  if (!g_mutexes_name_holders) {
    notes.Add("no-mutex-holders",
              "The holders of mutexes are unknown: this glibc doesn't record them, as with lock "
              "elision.");
  }
}

}  // namespace sampler::runtime
