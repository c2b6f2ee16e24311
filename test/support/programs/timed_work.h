/* For test programs that measure their own true answer, and print it as "NAME VALUE" lines. */
#ifndef SAMPLER_TEST_TIMED_WORK_H
#define SAMPLER_TEST_TIMED_WORK_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* A function that stays a frame of its own, under its own name. */
#ifdef __clang__
#define FRAME __attribute__((noinline, disable_tail_calls))
#else
#define FRAME __attribute__((noipa, optimize("no-optimize-sibling-calls")))
#endif
#define INLINE static inline __attribute__((always_inline))

INLINE double seconds_on(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

INLINE double wall_seconds(void) { return seconds_on(CLOCK_MONOTONIC); }
INLINE double cpu_seconds(void) { return seconds_on(CLOCK_THREAD_CPUTIME_ID); }

/* About a nanosecond a step, all of it in the calling function. */
INLINE void spin_steps(long steps) {
  uint64_t state = 1;
  for (long i = 0; i < steps; i++) {
    state = state * 2862933555777941757U + 3;
    __asm__ volatile("" : "+r"(state));
  }
}

/* Returns the CPU time that it really took. */
INLINE double burn_seconds(double seconds) {
  const double start = cpu_seconds();
  double now = start;
  for (; now - start < seconds; now = cpu_seconds()) spin_steps(50000);
  return now - start;
}

INLINE pthread_t start_named_thread(const char* name, void* (*body)(void*), void* argument) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, body, argument) != 0) abort();
  pthread_setname_np(thread, name);
  return thread;
}

INLINE void print_truth(const char* name, double value) {
  printf("%s %.9f\n", name, value);
  fflush(stdout);
}

#endif
