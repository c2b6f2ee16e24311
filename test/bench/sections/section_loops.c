// Prints the nanoseconds that one turn of each loop takes: a line for each round, in which the
// loops take turns.
#include "support/programs/timed_work.h"

#include <sampler/sampler.h>

enum { kRounds = 101, kTurns = 50000 };

#define KEEP(value) __asm__ volatile("" : : "r"(value) : "memory")

static inline unsigned long read_counter(void) {
#if defined(__x86_64__)
  return __builtin_ia32_rdtsc();
#else
  unsigned long ticks;
  __asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
#endif
}

FRAME static void two_rdtsc(void) {
  for (int i = 0; i < kTurns; i++) {
    KEEP(read_counter());
    KEEP(read_counter());
  }
}

FRAME static void by_pragma(void) {
  for (int i = 0; i < kTurns; i++) {
#pragma profile foo start
    KEEP(i);
#pragma profile foo stop
    KEEP(i);
  }
}

INLINE void pass_often(const char* name) {
  for (int i = 0; i < kTurns; i++) {
    sampler_section_start(name);
    KEEP(i);
    sampler_section_stop(name);
    KEEP(i);
  }
}

FRAME static void by_header(void) { pass_often("solve"); }
FRAME static void long_name(void) { pass_often("physics/collisions/narrow phase/convex hulls"); }

int main(void) {
  void (*const loops[])(void) = {two_rdtsc, by_pragma, by_header, long_name};
  for (int round = 0; round < kRounds; round++) {
    for (size_t loop = 0; loop < sizeof loops / sizeof *loops; loop++) {
      const double start = cpu_seconds();
      loops[loop]();
      printf("%f ", (cpu_seconds() - start) * 1e9 / kTurns);
    }
    puts("");
  }
  return 0;
}
