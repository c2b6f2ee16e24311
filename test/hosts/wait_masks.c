/* A handler that ends a wait with a mask of its own runs under that mask. */
#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>

#include "host.h"

static volatile sig_atomic_t runs_under_waits_mask;

HANDLER(look_at_mask) { runs_under_waits_mask = is_blocked(SIGHUP) && !is_blocked(SIGINT); }

#define EXPECT_MASK_OF(wait)                                       \
  do {                                                             \
    runs_under_waits_mask = 0;                                     \
    raise(SIGUSR1);                                                \
    MUST((wait) == -1 && errno == EINTR && runs_under_waits_mask); \
  } while (0)

int main(void) {
  handle(SIGUSR1, look_at_mask, SA_ONSTACK);
  mask_one(SIG_BLOCK, SIGUSR1);
  mask_one(SIG_BLOCK, SIGINT);
  sigset_t mask;
  sigemptyset(&mask);
  sigaddset(&mask, SIGHUP);
  struct epoll_event event;
  EXPECT_MASK_OF(sigsuspend(&mask));
  EXPECT_MASK_OF(ppoll(NULL, 0, NULL, &mask));
  EXPECT_MASK_OF(pselect(0, NULL, NULL, NULL, NULL, &mask));
  EXPECT_MASK_OF(epoll_pwait(epoll_create1(0), &event, 1, -1, &mask));
  burn_ms(100);
  return ok();
}
