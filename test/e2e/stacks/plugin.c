/* Built twice, with frames of different sizes at the same addresses. */
#include "support/programs/timed_work.h"

#ifndef WORK
#define WORK work
#define BYTES 64
#endif

FRAME static void WORK(void) {
  volatile char frame[BYTES];
  frame[0] = 1;
  burn_seconds(0.002 * frame[0]);
}

FRAME void run_plugin(void) { WORK(); }
