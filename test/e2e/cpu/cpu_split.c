/* cpu_split THREADS AT_ONCE SECONDS: spends SECONDS of CPU time in all, split 60/30/10. */
#include "support/programs/timed_work.h"

static double seconds_per_thread;

FRAME static double sixty(double seconds) { return burn_seconds(0.6 * seconds); }
FRAME static double thirty(double seconds) { return burn_seconds(0.3 * seconds); }
FRAME static double ten(double seconds) { return burn_seconds(0.1 * seconds); }

FRAME static void* work(void* result) {
  double* took = result;
  took[0] = sixty(seconds_per_thread);
  took[1] = thirty(seconds_per_thread);
  took[2] = ten(seconds_per_thread);
  return NULL;
}

int main(int argc, char** argv) {
  enum { kMostAtOnce = 64 };
  if (argc != 4) return 2;
  const long threads = strtol(argv[1], NULL, 10);
  const long at_once = strtol(argv[2], NULL, 10);
  seconds_per_thread = strtod(argv[3], NULL) / (double)threads;
  double total[3] = {0};
  for (long started = 0; started < threads; started += at_once) {
    pthread_t workers[kMostAtOnce];
    double took[kMostAtOnce][3];
    for (long i = 0; i < at_once; i++) workers[i] = start_named_thread("worker", work, took[i]);
    for (long i = 0; i < at_once; i++) {
      pthread_join(workers[i], NULL);
      for (int part = 0; part < 3; part++) total[part] += took[i][part];
    }
  }
  print_truth("sixty", total[0]);
  print_truth("thirty", total[1]);
  print_truth("ten", total[2]);
  return 0;
}
