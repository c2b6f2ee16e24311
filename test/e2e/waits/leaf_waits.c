/* Threads that wait for 0.6 s in a function which may keep its return address in a register. */
#include "support/programs/timed_work.h"

#include <alloca.h>
#include <linux/futex.h>

#include "support/programs/raw_syscall.h"

static int never_woken;
static const struct timespec kWait = {0, 600000000};

__attribute__((noinline)) void leaf(void) {
  raw_syscall(SYS_futex, (long)&never_woken, FUTEX_WAIT_PRIVATE, 0, (long)&kWait);
}

FRAME void through_libc(void) { syscall(SYS_futex, &never_woken, FUTEX_WAIT_PRIVATE, 0, &kWait); }

FRAME void direct(void) { leaf(); }

FRAME void by_pointer(void) { leaf(); }

/* Its frame is like by_pointer's, and it has left its traces just there. */
FRAME void decoy(int waits) {
  sched_yield();
  if (waits) leaf();
}

FRAME void twice(int which) {
  if (which == 1) leaf();
  sched_yield();
  if (which == 2) leaf();
}

FRAME void with_alloca(size_t bytes) {
  volatile char* unset = alloca(bytes);
  unset[0] = 1;
  leaf();
}

FRAME static void* run(void* argument) {
  static void (*volatile pointer)(void) = by_pointer;
  const long way = (long)argument;
  decoy(way < 0);
  if (way == 0) through_libc();
  if (way == 1) direct();
  if (way == 2) pointer();
  if (way == 3) twice((int)way - 1);
  if (way == 4) with_alloca(100 * way);
  return NULL;
}

FRAME static void* thread_function(void* unused) {
  leaf();
  return unused;
}

int main(void) {
  enum { kWays = 5 };
  pthread_t threads[kWays + 1];
  for (long way = 0; way < kWays; way++) threads[way] = start_named_thread("way", run, (void*)way);
  threads[kWays] = start_named_thread("way", thread_function, NULL);
  for (int i = 0; i <= kWays; i++) pthread_join(threads[i], NULL);
  return 0;
}
