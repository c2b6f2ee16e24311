/* A library with a background thread, which it stops for each fork, as BLAS and allocators do. Its
 * constructor runs before that of any preloaded library. */
#include <stdatomic.h>

#include "host.h"

int early_sigrtmax, early_restarts;
static pthread_t worker;
static atomic_int stopping;

static void* work(void* unused) {
  CHECK(!is_blocked(SIGTERM), "the background thread inherited a mask");
  while (!stopping) spin(10000);
  return unused;
}

static void start_worker(void) {
  stopping = 0;
  early_restarts++;
  worker = start_thread(work, 0);
}

static void stop_worker(void) {
  stopping = 1;
  join_thread(worker);
}

__attribute__((constructor)) static void on_load(void) {
  early_sigrtmax = SIGRTMAX;
  pthread_atfork(stop_worker, start_worker, start_worker);
  start_worker();
}
