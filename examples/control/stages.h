// Three stages of a made-up job, each of which keeps a core busy for a while.
#pragma once

#include <time.h>

static inline double now_s(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

__attribute__((always_inline)) static inline void work_for(double seconds) {
  const double end = now_s() + seconds;
  while (now_s() < end) {
    for (volatile int i = 0; i < 20000; i = i + 1) {
    }
  }
}

__attribute__((noinline)) void load(double seconds) { work_for(seconds); }
__attribute__((noinline)) void solve(double seconds) { work_for(seconds); }
__attribute__((noinline)) void save(double seconds) { work_for(seconds); }
