/* Usage: churn SECONDS THREADS IDLE_THREADS
 * Keeps finding new call paths, in threads and phases that come and go, beside threads that only
 * wait. Prints its CPU time and peak memory. */
#define _GNU_SOURCE
#include "support/programs/timed_work.h"

#include <sampler/sampler.h>
#include <sys/resource.h>

enum { kDepth = 24, kPathsPerThread = 200, kThreadsPerPhase = 20 };

FRAME void descend(unsigned path, int depth);
FRAME void left(unsigned path, int depth) { descend(path, depth); }
FRAME void right(unsigned path, int depth) { descend(path, depth); }

FRAME void descend(unsigned path, int depth) {
  if (depth == 0) {
    spin_steps(10000);
  } else {
    (path % 2 == 0 ? left : right)(path / 2, depth - 1);
  }
}

static void* wander(void* seed) {
  for (int i = 0; i < kPathsPerThread; i++) descend((unsigned)rand_r(seed), kDepth);
  return NULL;
}

static void* replace_threads(void* end) {
  unsigned seed = (unsigned)gettid();
  for (int count = 1; wall_seconds() < *(double*)end; count++) {
    pthread_join(start_named_thread("wanderer", wander, &seed), NULL);
    if (count % kThreadsPerPhase == 0) sampler_phase("next");
  }
  return NULL;
}

static void* idle(void* argument) {
  burn_seconds(0.005); /* Long enough for a sample. */
  pause();
  return argument;
}

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  for (int i = 0; i < atoi(argv[3]); i++) start_named_thread("idle", idle, NULL);
  double end = wall_seconds() + atof(argv[1]);
  const int count = atoi(argv[2]);
  pthread_t threads[count];
  for (int i = 0; i < count; i++) threads[i] = start_named_thread("loop", replace_threads, &end);
  for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);

  /* Writing takes memory too. The kernel's own peak would count the parent's, from before exec. */
  sampler_snapshot("last");
  FILE* status = fopen("/proc/self/status", "r");
  char line[256];
  long peak_kib = 0;
  while (fgets(line, sizeof line, status) != NULL) sscanf(line, "VmHWM: %ld", &peak_kib);
  print_truth("peak_mib", (double)peak_kib / 1024);
  print_truth("cpu", seconds_on(CLOCK_PROCESS_CPUTIME_ID));
  return 0;
}
