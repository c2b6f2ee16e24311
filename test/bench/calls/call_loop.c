// Calls a small function in a loop, and prints the nanoseconds a call of its fastest round.
#include <stdio.h>
#include <time.h>

enum { kRounds = 10, kCallsPerRound = 200000 };

// Long enough for uftrace, which skips a function that is shorter than its jump.
__attribute__((noinline)) unsigned long mix(unsigned long value) {
  __asm__ volatile("");
  value ^= value >> 7;
  return value * 0x9e3779b97f4a7c15UL + 1;
}

static double now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

int main(void) {
  double fastest_ns = 0;
  for (int round = 0; round < kRounds; ++round) {
    const double start_ns = now_ns();
    for (unsigned long call = 0; call < kCallsPerRound; ++call) mix(call);
    const double call_ns = (now_ns() - start_ns) / kCallsPerRound;
    if (round == 0 || call_ns < fastest_ns) fastest_ns = call_ns;
  }
  printf("%.3f\n", fastest_ns);
  return 0;
}
