/* A serial step, then two unequal ones side by side. With two cores the path is a quarter serial
   and three quarters heavy. */
#include "own_path.h"
/* After _GNU_SOURCE. */
#include <omp.h>

WORK(serial, 0)
WORK(heavy, 1)
WORK(light, 2)

static struct plan plan;
static pthread_barrier_t barrier;
static struct baton forked, joined;

static void meet(void) {
  if (uses(&plan, "barrier")) {
    pthread_barrier_wait(&barrier);
  } else {
#pragma omp barrier
  }
}

static void* help_once(void* unused) {
  own_sums = forked.sums;
  heavy(3 * plan.unit);
  pass_baton(&joined);
  return unused;
}

static void* help_between_barriers(void* unused) {
  for (long round = 0; round < plan.rounds; round++) {
    meet();
    help_once(NULL);
    meet();
  }
  return unused;
}

/* Returns when the main thread began to wait. */
static double run_side_by_side(void) {
  double since = 0;
  if (uses(&plan, "omp-region")) {
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
      light(2 * plan.unit);
      since = wall_seconds();
    } else {
      help_once(NULL);
    }
    return since;
  }
  pthread_t helper = 0;
  if (uses(&plan, "join")) pthread_create(&helper, NULL, help_once, NULL);
  if (!uses(&plan, "join")) meet();
  light(2 * plan.unit);
  since = wall_seconds();
  if (uses(&plan, "join")) pthread_join(helper, NULL);
  if (!uses(&plan, "join")) meet();
  return since;
}

static void lead(void) {
  for (long round = 0; round < plan.rounds; round++) {
    serial(plan.unit);
    pass_baton(&forked);
    take_baton_if_awaited(&joined, run_side_by_side());
  }
}

int main(int argc, char** argv) {
  plan = read_plan(argc, argv, 4);
  if (uses(&plan, "barrier")) {
    pthread_barrier_init(&barrier, NULL, 2);
    const pthread_t helper = start_named_thread("helper", help_between_barriers, NULL);
    lead();
    pthread_join(helper, NULL);
  } else if (uses(&plan, "omp-barrier")) {
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
      lead();
    } else {
      help_between_barriers(NULL);
    }
  } else {
    lead();
  }
  print_path(&plan, (const char* const[]){"serial", "heavy", "light", NULL});
  return 0;
}
