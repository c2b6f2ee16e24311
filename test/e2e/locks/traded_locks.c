/* traded_locks turns|together: the main thread wants two mutexes in turn. Two others hold them for
 * less than the time between samples: one at a time, or both at once. */
#include "support/programs/timed_work.h"

#include <semaphore.h>

enum { kRounds = 800 };
static pthread_mutex_t boxes[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static sem_t turn[2];
static sem_t taken;
static int wanted;
static int holds_both;

INLINE void hold_in_each_turn(sem_t* own_turn) {
  for (int round = 0; round < kRounds; round++) {
    sem_wait(own_turn);
    const int box = wanted;
    pthread_mutex_lock(&boxes[box]);
    if (holds_both) pthread_mutex_lock(&boxes[1 - box]);
    sem_post(&taken);
    burn_seconds(0.001);
    if (holds_both) pthread_mutex_unlock(&boxes[1 - box]);
    pthread_mutex_unlock(&boxes[box]);
  }
}

FRAME static void* sorter(void* unused) {
  hold_in_each_turn(&turn[0]);
  return unused;
}

FRAME static void* packer(void* unused) {
  hold_in_each_turn(&turn[1]);
  return unused;
}

FRAME static void peek(pthread_mutex_t* box) {
  pthread_mutex_lock(box);
  pthread_mutex_unlock(box);
}

int main(int argc, char** argv) {
  holds_both = argc > 1 && strcmp(argv[1], "together") == 0;
  sem_init(&turn[0], 0, 0);
  sem_init(&turn[1], 0, 0);
  sem_init(&taken, 0, 0);
  const pthread_t threads[] = {start_named_thread("sorter", sorter, NULL),
                               start_named_thread("packer", packer, NULL)};
  for (int step = 0; step < 2 * kRounds; step++) {
    wanted = step % 2;
    sem_post(&turn[(step + step / 2) % 2]);
    sem_wait(&taken);
    peek(&boxes[wanted]);
  }
  pthread_join(threads[0], NULL);
  pthread_join(threads[1], NULL);
  return 0;
}
