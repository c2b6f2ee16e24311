// The main thread keeps one waiter on each kind of lock waiting. Each prints how long it waited.
#include "support/programs/timed_work.h"

#include <absl/synchronization/mutex.h>
#include <fcntl.h>
#include <semaphore.h>
#include <sys/file.h>

#include <mutex>
#include <shared_mutex>
#include <thread>
#include <vector>

std::shared_mutex catalog;
std::shared_mutex read_only;
absl::Mutex abseil;
pthread_spinlock_t spinlock;
sem_t tickets;

int Open(const char* name) { return open(name, O_RDWR | O_CREAT, S_IRUSR | S_IWUSR); }

void LockWhole(int file) {
  struct flock whole {};
  whole.l_type = F_WRLCK;
  if (fcntl(file, F_OFD_SETLKW, &whole) != 0) abort();
}

extern "C" {
FRAME void on_reading() { const std::shared_lock lock(catalog); }
FRAME void on_writing() { const std::unique_lock lock(catalog); }
FRAME void behind_readers() { const std::unique_lock lock(read_only); }
FRAME void on_flock() { flock(Open("whole.lock"), LOCK_EX); }
FRAME void on_fcntl() { LockWhole(Open("range.lock")); }
FRAME void on_semaphore() { sem_wait(&tickets); }
FRAME void on_abseil() { const absl::MutexLock lock(&abseil); }
FRAME void on_spinlock() { pthread_spin_lock(&spinlock); }
FRAME void hold_all() { usleep(1000000); }
}

int main() {
  sem_init(&tickets, 0, 0);
  pthread_spin_init(&spinlock, 0);
  const int whole = Open("whole.lock");
  const int range = Open("range.lock");
  catalog.lock();
  read_only.lock_shared();
  abseil.Lock();
  pthread_spin_lock(&spinlock);
  flock(whole, LOCK_EX);
  LockWhole(range);

  std::vector<std::jthread> waiters;
  const auto start = [&](const char* name, void (*wait)(), clockid_t clock = CLOCK_MONOTONIC) {
    waiters.emplace_back([=] {
      const double before = seconds_on(clock);
      wait();
      print_truth(name, seconds_on(clock) - before);
    });
  };
  start("on_reading", on_reading);
  start("on_writing", on_writing);
  start("behind_readers", behind_readers);
  start("on_flock", on_flock);
  start("on_fcntl", on_fcntl);
  start("on_semaphore", on_semaphore);
  start("on_abseil", on_abseil);
  start("on_spinlock", on_spinlock, CLOCK_THREAD_CPUTIME_ID);
  hold_all();

  pthread_spin_unlock(&spinlock);
  catalog.unlock();
  read_only.unlock_shared();
  abseil.Unlock();
  close(whole);
  close(range);
  sem_post(&tickets);
}
