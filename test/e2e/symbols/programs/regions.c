/* Runs one region under two callers, and prints the share of the CPU time that `load` took. */
#include <stdio.h>

#include "work.h"

OWN_FRAME void solve(int rounds) {
#pragma omp parallel num_threads(3)
  for (int round = 0; round < rounds; ++round) SPIN();
}

OWN_FRAME void load(void) { FOR_MS(100) solve(20); }
OWN_FRAME void simulate(void) { FOR_MS(300) solve(20); }

int main(void) {
  clock_t loading = 0;
  for (int step = 0; step < 2; ++step) {
    loading -= clock();
    load();
    loading += clock();
    simulate();
  }
  printf("load %f\n", 100.0 * loading / clock());
}
