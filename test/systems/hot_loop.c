// Spends its time in one line of a function that it calls a known number of times.
#include <time.h>

enum { kCalls = 100, kNsPerCall = 5000000, kNsPerSecond = 1000000000, kStepsPerLook = 100000 };

static long CpuNs(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * kNsPerSecond + now.tv_nsec;
}

__attribute__((noinline)) void hot(void) {
  for (const long end = CpuNs() + kNsPerCall; CpuNs() < end;) {
    for (volatile int step = 0; step < kStepsPerLook; step = step + 1) continue;
  }
}

int main(void) {
  for (int call = 0; call < kCalls; ++call) hot();
  return 0;
}
