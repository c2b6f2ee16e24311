/* Resets every signal to its default action, first with signal() and then with sigaction(), and
 * keeps working. */
#include "host.h"

static void work_and_expect_defaults(void) {
  burn_ms(60);
  join_thread(start_thread(burner, 40));
  for (int sig = 1; sig < NSIG; sig++) {
    struct sigaction current;
    if (sigaction(sig, NULL, &current) == 0)
      CHECK(current.sa_handler == SIG_DFL, "signal %d is not at its default", sig);
  }
}

int main(void) {
  sigset_t none;
  sigemptyset(&none);
  MUST(sigprocmask(SIG_SETMASK, &none, NULL) == 0);
  burn_ms(20);

  for (int sig = 1; sig < NSIG; sig++) signal(sig, SIG_DFL);
  work_and_expect_defaults();

  struct sigaction action = {.sa_handler = SIG_DFL};
  for (int sig = 1; sig < NSIG; sig++) sigaction(sig, &action, NULL);
  work_and_expect_defaults();
  return ok();
}
