/* Preloaded, it interrupts the host 250 times a second and does nothing: any sampler's floor. */
#include <signal.h>
#include <stddef.h>
#include <sys/time.h>

enum { kPeriodMicroseconds = 4000 };

static void ignore(int signal_number) { (void)signal_number; }

__attribute__((constructor)) static void start(void) {
  const struct timeval period = {.tv_usec = kPeriodMicroseconds};
  const struct itimerval timer = {.it_interval = period, .it_value = period};
  signal(SIGPROF, ignore);
  setitimer(ITIMER_PROF, &timer, NULL);
}
