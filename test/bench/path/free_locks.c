/* Prints the least nanoseconds that a free lock and its unlock take, in a program with threads. */
#include "support/programs/timed_work.h"
/* After _GNU_SOURCE. */
#include <semaphore.h>

enum { ROUNDS = 40, PAIRS = 200000 };

#define MEASURE(name, lock, unlock)                                 \
  do {                                                              \
    double least = 1;                                               \
    for (int round = 0; round < ROUNDS; round++) {                  \
      const double start = wall_seconds();                          \
      for (int i = 0; i < PAIRS; i++) (void)(lock), (void)(unlock); \
      const double seconds = (wall_seconds() - start) / PAIRS;      \
      if (seconds < least) least = seconds;                         \
    }                                                               \
    print_truth(name, least * 1e9);                                 \
  } while (0)

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_spinlock_t spinlock;
static sem_t semaphore;

static void* nothing(void* unused) { return unused; }

int main(void) {
  pthread_join(start_named_thread("other", nothing, NULL), NULL);
  pthread_spin_init(&spinlock, PTHREAD_PROCESS_PRIVATE);
  sem_init(&semaphore, 0, 1);
  MEASURE("mutex", pthread_mutex_lock(&mutex), pthread_mutex_unlock(&mutex));
  MEASURE("rwlock", pthread_rwlock_rdlock(&rwlock), pthread_rwlock_unlock(&rwlock));
  MEASURE("spinlock", pthread_spin_lock(&spinlock), pthread_spin_unlock(&spinlock));
  MEASURE("semaphore", sem_wait(&semaphore), sem_post(&semaphore));
}
