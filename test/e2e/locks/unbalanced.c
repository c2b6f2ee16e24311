/* Two OpenMP regions of two threads. In one, a thread has a tenth of the other's work. */
#include "support/programs/timed_work.h"

static double worked;

INLINE void work(double seconds) {
  const double burnt = burn_seconds(seconds);
#pragma omp atomic
  worked += burnt;
}

FRAME static void lopsided(void) {
#pragma omp parallel for schedule(static) num_threads(2)
  for (int part = 0; part < 2; part++) work(part == 0 ? 0.005 : 0.0005);
}

FRAME static void even(void) {
#pragma omp parallel for schedule(static) num_threads(2)
  for (int part = 0; part < 2; part++) work(0.003);
}

int main(void) {
  for (int step = 0; step < 200; step++) lopsided();
  for (int step = 0; step < 100; step++) even();
  print_truth("waiting_cpu", seconds_on(CLOCK_PROCESS_CPUTIME_ID) - worked);
  return 0;
}
