/* waiters SECONDS: one thread for each way of waiting, which times its waits and its life. */
#include "support/programs/timed_work.h"

#include <alloca.h>

static volatile int finished;
static pthread_mutex_t contended = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int pipe_ends[2];

/* Time waiting for a core after the wake-up is no part of a wait. */
static double ready_seconds(void) {
  char line[128] = "";
  FILE* file = fopen("/proc/thread-self/schedstat", "r");
  if (file == NULL || fgets(line, sizeof line, file) == NULL) abort();
  fclose(file);
  return strtod(strchr(line, ' '), NULL) / 1e9;
}

static double blocked_seconds(void) { return wall_seconds() - cpu_seconds() - ready_seconds(); }

FRAME static void wait_mutex(void) {
  pthread_mutex_lock(&contended);
  pthread_mutex_unlock(&contended);
}

FRAME static void wait_condition(void) {
  pthread_mutex_lock(&guard);
  if (!finished) pthread_cond_wait(&changed, &guard);
  pthread_mutex_unlock(&guard);
}

FRAME static void wait_sleep(void) { usleep(30000); }

FRAME static void wait_pipe(void) {
  char byte = 0;
  if (read(pipe_ends[0], &byte, 1) < 0) abort();
}

/* Leaves return addresses all over the stack that the next frames will take. */
FRAME static void litter(int depth) {
  if (depth > 0) litter(depth - 1);
}

FRAME static void with_alloca(size_t bytes) {
  volatile char* unset = alloca(bytes);
  unset[0] = 1;
  usleep(30000);
}

FRAME static void decoy(void) { with_alloca(16); }

FRAME static void deeper_decoy(void) {
  volatile char padding[200];
  padding[0] = 1;
  litter(40 * padding[0]);
}

FRAME static void wait_alloca(void) {
  deeper_decoy();
  with_alloca(1500);
}

FRAME static void short_wait(void) { usleep(2000); }
FRAME static void long_wait(void) { usleep(5000); }

struct Waiter {
  const char* name;
  void (*wait)(void);
  const char* second_name;
  void (*second_wait)(void);
  double work_seconds;
};

FRAME static double timed(void (*wait)(void)) {
  const double before = blocked_seconds();
  wait();
  return blocked_seconds() - before;
}

FRAME static void* run_waiter(void* argument) {
  const struct Waiter* waiter = argument;
  const double start = wall_seconds();
  double first = 0;
  double second = 0;
  while (!finished) {
    burn_seconds(waiter->work_seconds);
    first += timed(waiter->wait);
    if (waiter->second_wait != NULL) second += timed(waiter->second_wait);
  }
  print_truth(waiter->name, first);
  if (waiter->second_wait != NULL) print_truth(waiter->second_name, second);
  printf("life %f\n", (wall_seconds() - start) / 6);
  return NULL;
}

int main(int argc, char** argv) {
  struct Waiter waiters[] = {
      {"wait_mutex", wait_mutex, NULL, NULL, 0.003},
      {"wait_condition", wait_condition, NULL, NULL, 0.003},
      {"wait_sleep", wait_sleep, NULL, NULL, 0.003},
      {"wait_pipe", wait_pipe, NULL, NULL, 0.003},
      {"wait_alloca", wait_alloca, "decoy", decoy, 0.001},
      {"short_wait", short_wait, "long_wait", long_wait, 0.0005},
  };
  enum { kWaiters = sizeof waiters / sizeof waiters[0] };
  if (argc != 2 || pipe(pipe_ends) != 0) return 2;
  pthread_t threads[kWaiters];
  for (int i = 0; i < kWaiters; i++)
    threads[i] = start_named_thread(waiters[i].name, run_waiter, &waiters[i]);

  for (const double end = wall_seconds() + strtod(argv[1], NULL); wall_seconds() < end;) {
    pthread_mutex_lock(&contended);
    usleep(45000);
    pthread_mutex_unlock(&contended);
    pthread_cond_signal(&changed);
    if (write(pipe_ends[1], "x", 1) != 1) return 1;
    usleep(2000);
  }
  pthread_mutex_lock(&guard);
  finished = 1;
  pthread_cond_signal(&changed);
  pthread_mutex_unlock(&guard);
  close(pipe_ends[1]);
  for (int i = 0; i < kWaiters; i++) pthread_join(threads[i], NULL);
  return 0;
}
