/* A handler forks at every point of pthread_create, as _Fork allows. */
#include <dlfcn.h>
#include <sys/time.h>

#include "host.h"

enum { THREADS = 300, LONGEST_DELAY_US = 29 };

static pid_t (*fork_without_handlers)(void);

HANDLER(fork_and_reap) {
  const int saved = errno;
  const pid_t child = fork_without_handlers();
  if (child == 0) _exit(0);
  MUST(child > 0 && waitpid(child, NULL, 0) == child);
  errno = saved;
}

static void* stay(void* unused) {
  mask_one(SIG_BLOCK, SIGALRM);
  pause();
  return unused;
}

int main(void) {
  fork_without_handlers = (pid_t(*)(void))dlvsym(RTLD_DEFAULT, "_Fork", "GLIBC_2.34");
  if (fork_without_handlers == NULL) return skip("This glibc has no _Fork");
  fork_without_handlers = (pid_t(*)(void))dlsym(RTLD_DEFAULT, "_Fork");
  handle(SIGALRM, fork_and_reap, SA_RESTART);
  for (int i = 0; i < THREADS; i++) {
    if (i < THREADS / 2)
      setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 1 + i % LONGEST_DELAY_US}}, NULL);
    start_thread(stay, 0);
  }
  burn_ms(500);
  return ok();
}
