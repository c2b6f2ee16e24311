/* Lowers its limit on queued signals, starts many threads, and then needs some of the room. */
#include <sys/resource.h>

#include "host.h"

enum { ROOM = 64, NEEDED = ROOM / 4, THREADS = 100 };
static pthread_barrier_t barrier;

static void* wait_twice(void* unused) {
  pthread_barrier_wait(&barrier);
  pthread_barrier_wait(&barrier);
  return unused;
}

int main(void) {
  burn_ms(50);
  /* The count is the user's, over all processes; only a new user namespace has its own. */
  if (unshare(CLONE_NEWUSER) != 0) return skip("Needs user namespaces");
  const struct rlimit limit = {ROOM, ROOM};
  MUST(setrlimit(RLIMIT_SIGPENDING, &limit) == 0);
  mask_one(SIG_BLOCK, SIGRTMIN);
  pthread_t threads[THREADS];
  pthread_barrier_init(&barrier, NULL, THREADS + 1);
  for (int i = 0; i < THREADS; i++) threads[i] = start_thread(wait_twice, 0);
  pthread_barrier_wait(&barrier);

  for (int i = 0; i < NEEDED; i++) MUST(sigqueue(getpid(), SIGRTMIN, (union sigval){i}) == 0);
  burn_ms(150);
  pthread_barrier_wait(&barrier);
  for (int i = 0; i < THREADS; i++) join_thread(threads[i]);
  return ok();
}
