/* obedient STEP...: takes these steps in turn.
 *   first, second, third   work for 0.25 s of CPU time in the function of that name
 *   USR1, USR2             raise that signal
 *   burst                  raise SIGUSR2 1,000 times, with a little work between
 *   clock                  work for 1.2 s by the clock: 0.4 s in each of the three functions
 *   wait:FILE              print "at FILE", and sleep until that file exists */
#include "support/programs/timed_work.h"

#include <signal.h>

INLINE void work(double cpu, double until) {
  burn_seconds(cpu);
  while (wall_seconds() < until) spin_steps(10000);
}

FRAME static void first(double cpu, double until) { work(cpu, until); }
FRAME static void second(double cpu, double until) { work(cpu, until); }
FRAME static void third(double cpu, double until) { work(cpu, until); }

static void burst(void) {
  for (int i = 0; i < 1000; i++) {
    first(0.0003, 0);
    raise(SIGUSR2);
  }
}

static void wait_for(const char* file) {
  printf("at %s\n", file);
  fflush(stdout);
  while (access(file, F_OK) != 0) {
    if (usleep(2000) != 0) abort(); /* Nothing may interrupt it. */
  }
}

int main(int argc, char** argv) {
  const double start = wall_seconds();
  for (int i = 1; i < argc; i++) {
    const char* step = argv[i];
    if (strcmp(step, "first") == 0) first(0.25, 0);
    if (strcmp(step, "second") == 0) second(0.25, 0);
    if (strcmp(step, "third") == 0) third(0.25, 0);
    if (strcmp(step, "USR1") == 0) raise(SIGUSR1);
    if (strcmp(step, "USR2") == 0) raise(SIGUSR2);
    if (strcmp(step, "burst") == 0) burst();
    if (strncmp(step, "wait:", 5) == 0) wait_for(step + 5);
    if (strcmp(step, "clock") == 0) {
      first(0, start + 0.4);
      second(0, start + 0.8);
      third(0, start + 1.2);
    }
  }
  print_truth("cpu", cpu_seconds());
  return 0;
}
