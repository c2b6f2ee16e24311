#pragma once

#include <time.h>

enum { kTurns = 1000000 };

#define OWN_FRAME __attribute__((noinline))
/* A chain of multiplications takes the same time wherever it lies; a counter in memory doesn't. */
#define SPIN()                                                   \
  for (unsigned long turn = 0, state = 1; turn < kTurns; turn++) \
  __asm__ volatile("" : "=r"(state) : "0"(state * state + 1))
#define FOR_MS(ms) \
  for (const clock_t end = clock() + (ms) * (CLOCKS_PER_SEC / 1000); clock() < end;)
