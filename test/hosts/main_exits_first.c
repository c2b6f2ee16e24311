/* The main thread calls pthread_exit; the process must run its exit handlers and end with its last
 * thread. */
#include <stdatomic.h>

#include "host.h"

enum { WORKERS = 3, ALL_DONE = 42 };
static atomic_int workers_done;

static void* work(void* ms) {
  burn_ms((long)ms);
  workers_done++;
  return NULL;
}

static void report(void) { _exit(workers_done == WORKERS ? ALL_DONE : 1); }

int main(int argc, char** argv) {
  (void)argv;
  if (argc > 1) {
    atexit(report);
    burn_ms(20);
    for (int i = 1; i <= WORKERS; i++) pthread_detach(start_thread(work, 25 * i));
    pthread_exit(NULL);
  }
  expect_exit(spawn_self("child"), ALL_DONE);
  return ok();
}
