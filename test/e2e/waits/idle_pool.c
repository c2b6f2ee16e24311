/* idle_pool SECONDS: many threads that are idle, but for a short wait now and then. */
#include "support/programs/timed_work.h"

enum { kThreads = 400, kShortestIdleUs = 700000, kErrandUs = 80000 };
static double errand_seconds[kThreads];
static double end;

FRAME static void idle(unsigned* seed) { usleep(kShortestIdleUs + rand_r(seed) % kShortestIdleUs); }
FRAME static void errand(void) { usleep(kErrandUs); }

static void* work(void* total) {
  unsigned seed = (unsigned)((double*)total - errand_seconds);
  for (idle(&seed); wall_seconds() < end; idle(&seed)) {
    const double start = wall_seconds();
    errand();
    *(double*)total += wall_seconds() - start;
  }
  return NULL;
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  end = wall_seconds() + strtod(argv[1], NULL);
  pthread_t threads[kThreads];
  for (int i = 0; i < kThreads; i++)
    threads[i] = start_named_thread("pool", work, &errand_seconds[i]);
  for (int i = 0; i < kThreads; i++) pthread_join(threads[i], NULL);
  double total = 0;
  for (int i = 0; i < kThreads; i++) total += errand_seconds[i];
  print_truth("errand", total);
  return 0;
}
