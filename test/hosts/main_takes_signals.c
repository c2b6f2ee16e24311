/* Sleeps in the main thread until a signal for the process comes, while a worker that blocks
 * nothing computes. Linux gives such a signal to the main thread, and programs rely on that to wake
 * up. With two such workers, the kernel itself passes some from one to the other: see
 * docs/limits.md. */
#include <poll.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/time.h>

#include "host.h"

/* Now and then, even the kernel lets another thread take one. */
enum { ROUNDS = 60, ALLOWED_STRAYS = 3, WIDTH = 1000 };
static atomic_int finished, strays;

HANDLER(on_alarm) { strays += gettid() != getpid(); }

static void* compute(void* unused) {
  while (!finished) spin(10000);
  return unused;
}

static void* occupy_a_core(void* unused) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, NULL);
  return compute(unused);
}

static void sleep_until_alarm(int round) {
  static struct pollfd nothing[WIDTH];
  for (int i = 0; i < WIDTH; i++) nothing[i].fd = -1;
  const struct itimerval soon = {{0, 0}, {0, 1500 + round * 53 % 1000}};
  MUST(setitimer(ITIMER_REAL, &soon, NULL) == 0);
  poll(nothing, WIDTH, 20);
}

int main(void) {
  handle(SIGALRM, on_alarm, 0);
  pthread_t workers[] = {start_thread(compute, 0), start_thread(occupy_a_core, 0)};
  /* A batch thread that wakes doesn't preempt a worker, as on a loaded machine. */
  const struct sched_param priority = {0};
  sched_setscheduler(0, SCHED_BATCH, &priority);
  for (int round = 0; round < ROUNDS; round++) sleep_until_alarm(round);
  finished = 1;
  for (int i = 0; i < COUNT(workers); i++) join_thread(workers[i]);
  CHECK(strays <= ALLOWED_STRAYS, "workers took %d of %d signals", strays, ROUNDS);
  return ok();
}
