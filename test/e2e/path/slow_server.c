/* Each request waits for a backend thread, which takes long for every fifth. Between requests the
   backend does work that nobody waits for. */
#include "own_path.h"
/* After _GNU_SOURCE. */
#include <semaphore.h>

WORK(look_up, 0)
WORK(rebuild, 1)
WORK(compact, 2)

enum { REQUESTS = 40 };
static sem_t asked, answered, is_idle;

static void* run_backend(void* unused) {
  for (int request = 0; request < REQUESTS; request++) {
    sem_wait(&asked);
    if (request % 5 == 0) rebuild(0.08);
    look_up(0.002);
    sem_post(&answered);
    compact(0.005);
    sem_post(&is_idle);
  }
  return unused;
}

FRAME void handle(void) {
  sem_post(&asked);
  sem_wait(&answered);
}

int main(void) {
  sem_init(&asked, 0, 0);
  sem_init(&answered, 0, 0);
  sem_init(&is_idle, 0, 0);
  const pthread_t backend = start_named_thread("backend", run_backend, NULL);
  for (int request = 0; request < REQUESTS; request++) {
    const double start = wall_seconds();
    handle();
    if (wall_seconds() - start >= 0.05) print_truth("slow", wall_seconds() - start);
    sem_wait(&is_idle);
  }
  pthread_join(backend, NULL);
}
