/* A program's own account of its critical path. Each thread adds up the time of its functions, and
   one that had to wait takes over the sums of the thread that it waited for. */
#ifndef SAMPLER_TEST_OWN_PATH_H
#define SAMPLER_TEST_OWN_PATH_H

#include "support/programs/timed_work.h"

enum { MOST_FUNCTIONS = 4 };

struct sums {
  double seconds[MOST_FUNCTIONS];
};

/* What a waker leaves for a waiter. */
struct baton {
  struct sums sums;
  double passed_at;
};

static __thread struct sums own_sums;

static inline void pass_baton(struct baton* baton) {
  baton->sums = own_sums;
  baton->passed_at = wall_seconds();
}

static inline void take_baton_if_awaited(const struct baton* baton, double waiting_since) {
  if (baton->passed_at > waiting_since) own_sums = baton->sums;
}

/* FASTER=name shortens that function by a fifth. */
static inline double shortened(const char* name, double seconds) {
  const char* faster = getenv("FASTER");
  return faster != NULL && strcmp(faster, name) == 0 ? seconds * 0.8 : seconds;
}

/* Lengths vary by a quarter either way, so that no loop keeps step with the tick. */
static inline double varied(double seconds) {
  static __thread unsigned seed = 1;
  return seconds * (0.75 + 0.5 * rand_r(&seed) / RAND_MAX);
}

#define WORK(name, index)                                         \
  FRAME static void name(double seconds) {                        \
    const double start = cpu_seconds();                           \
    const double end = start + varied(shortened(#name, seconds)); \
    while (cpu_seconds() < end) spin_steps(4000);                 \
    own_sums.seconds[index] += cpu_seconds() - start;             \
  }

#define DELAY(name, index)                                         \
  FRAME static void name(double seconds) {                         \
    const double start = wall_seconds();                           \
    usleep((useconds_t)(varied(shortened(#name, seconds)) * 1e6)); \
    own_sums.seconds[index] += wall_seconds() - start;             \
  }

/* The arguments are MECHANISM UNIT_IN_MICROSECONDS SECONDS. */
struct plan {
  const char* mechanism;
  double unit;
  long rounds;
  double started_at;
};

static inline struct plan read_plan(int argc, char** argv, double units_in_round) {
  if (argc != 4) abort();
  const double unit = atof(argv[2]) / 1e6;
  return (struct plan){argv[1], unit, (long)(atof(argv[3]) / unit / units_in_round),
                       wall_seconds()};
}

static inline int uses(const struct plan* plan, const char* mechanism) {
  return strcmp(plan->mechanism, mechanism) == 0;
}

/* `names` ends with NULL. */
static inline void print_path(const struct plan* plan, const char* const* names) {
  for (int i = 0; names[i] != NULL; i++) print_truth(names[i], own_sums.seconds[i]);
  print_truth("wall", wall_seconds() - plan->started_at);
}

#endif
