/* Has its own SIGUSR2 handler, which must run once for each signal, before the sending call
 * returns. */
#include "host.h"

static volatile sig_atomic_t calls, last_value;

static void on_usr2(int sig, siginfo_t* info, void* context) {
  (void)sig, (void)context;
  calls++;
  if (info->si_code == SI_QUEUE) last_value = info->si_value.sival_int;
}

int main(void) {
  struct sigaction action = {.sa_sigaction = on_usr2, .sa_flags = SA_SIGINFO}, seen;
  MUST(sigaction(SIGUSR2, &action, &seen) == 0);
  CHECK(seen.sa_handler == SIG_DFL || seen.sa_handler == SIG_IGN, "SIGUSR2 already had a handler");

  for (int i = 1; i <= 10; i++) {
    burn_ms(15);
    MUST(raise(SIGUSR2) == 0);
    MUST(kill(getpid(), SIGUSR2) == 0);
    MUST(sigqueue(getpid(), SIGUSR2, (union sigval){.sival_int = i}) == 0);
    CHECK(calls == 3 * i, "the handler ran %d times for %d signals", calls, 3 * i);
    CHECK(last_value == i, "the handler saw value %d, not %d", last_value, i);
  }
  MUST(sigaction(SIGUSR2, NULL, &seen) == 0);
  CHECK(seen.sa_sigaction == on_usr2, "the handler was replaced");
  return ok();
}
