/* Is stopped and continued again and again while it waits. No wait may fail for that. */
#include <poll.h>
#include <sys/select.h>

#include "host.h"

/* The kernel takes so long over this many descriptors that samples fall due inside the call. */
enum { DESCRIPTORS = 800, ROUNDS = 500 };

static int stop_and_continue_parent(void) {
  const pid_t parent = getppid();
  mask_one(SIG_BLOCK, SIGTERM);
  while (!is_pending(SIGTERM) && kill(parent, SIGSTOP) == 0) {
    usleep(60);
    kill(parent, SIGCONT);
    usleep(250);
  }
  return 0;
}

int main(void) {
  static struct pollfd silent[DESCRIPTORS];
  int ends[2];
  MUST(pipe(ends) == 0);
  for (int i = 0; i < DESCRIPTORS; i++) silent[i] = (struct pollfd){ends[0], POLLIN, 0};
  const struct timespec moment = {0, 700000};
  burn_ms(100);
  const pid_t stopper = fork_into(stop_and_continue_parent);
  for (int round = 0; round < ROUNDS; round++) {
    spin(round * 997 % 50000);
    MUST(poll(silent, DESCRIPTORS, 1) == 0);
    MUST(ppoll(silent, DESCRIPTORS, &moment, NULL) == 0);
    MUST(nanosleep(&moment, NULL) == 0);
  }
  kill(stopper, SIGTERM);
  expect_exit(stopper, 0);
  return ok();
}
