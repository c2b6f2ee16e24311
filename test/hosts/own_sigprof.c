/* Uses SIGPROF and ITIMER_PROF itself; it must get its own ticks and nothing else. */
#include <sys/time.h>

#include "host.h"

enum { TICKS = 15, PERIOD_US = 10000 };
static volatile sig_atomic_t ticks, strangers;

static void on_tick(int sig, siginfo_t* info, void* context) {
  (void)sig, (void)context;
  if (info->si_code == SI_KERNEL)
    ticks++;
  else
    strangers++;
}

int main(void) {
  struct sigaction action = {.sa_sigaction = on_tick, .sa_flags = SA_SIGINFO | SA_RESTART},
                   previous;
  MUST(sigaction(SIGPROF, &action, &previous) == 0);
  CHECK(previous.sa_handler == SIG_DFL || previous.sa_handler == SIG_IGN,
        "SIGPROF already had a handler");
  burn_ms(50);
  CHECK(ticks + strangers == 0, "%d signals came before the timer was set", ticks + strangers);

  const struct itimerval on = {{0, PERIOD_US}, {0, PERIOD_US}}, off = {{0, 0}, {0, 0}};
  struct itimerval old;
  MUST(setitimer(ITIMER_PROF, &on, &old) == 0);
  CHECK(!timerisset(&old.it_interval), "ITIMER_PROF was already running");
  for (int ms = 0; ticks < TICKS && ms < 1000; ms++) burn_ms(1);
  MUST(setitimer(ITIMER_PROF, &off, NULL) == 0);
  CHECK(ticks >= TICKS, "only %d ticks in a second of CPU time", ticks);

  int final = ticks;
  burn_ms(50);
  CHECK(ticks == final, "ticks went on after the timer was stopped");
  CHECK(strangers == 0, "%d signals did not come from the interval timer", strangers);
  return ok();
}
