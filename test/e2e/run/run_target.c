// Usage: run_target spin | wait
// `spin` uses some CPU time. `wait` prints "ready", and exits with the number of the first SIGUSR1
// or SIGTERM that it gets.
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { kSpinClocks = CLOCKS_PER_SEC / 10, kStepsPerLook = 100000 };

__attribute__((noinline)) static void Spin(void) {
  const clock_t end = clock() + kSpinClocks;
  while (clock() < end) {
    for (volatile int step = 0; step < kStepsPerLook; ++step) continue;
  }
}

static int WaitForSignal(void) {
  sigset_t wanted;
  sigemptyset(&wanted);
  sigaddset(&wanted, SIGUSR1);
  sigaddset(&wanted, SIGTERM);
  sigprocmask(SIG_BLOCK, &wanted, NULL);
  puts("ready");
  fflush(stdout);
  return sigwaitinfo(&wanted, NULL);
}

int main(int argc, char** argv) {
  if (argc > 1 && strcmp(argv[1], "wait") == 0) return WaitForSignal();
  Spin();
  return 0;
}
