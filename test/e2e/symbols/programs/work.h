#pragma once

#include <time.h>

enum { kTurns = 1000000 };

#define OWN_FRAME __attribute__((noinline))
#define SPIN() \
  for (volatile int turn = 0; turn < kTurns;) turn = turn + 1
#define FOR_MS(ms) \
  for (const clock_t end = clock() + (ms) * (CLOCKS_PER_SEC / 1000); clock() < end;)
