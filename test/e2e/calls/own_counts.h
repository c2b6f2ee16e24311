// Lets a program count the calls of its own functions, as the truth for a probe's count.
#pragma once

#include <stdio.h>
#include <stdlib.h>

struct OwnCount {
  const char* name;
  long calls;
  OwnCount* next;
};

inline OwnCount* own_counts = nullptr;

__attribute__((always_inline, no_instrument_function)) inline void CountCall(OwnCount& count) {
  if (__atomic_fetch_add(&count.calls, 1, __ATOMIC_RELAXED) != 0) return;
  count.next = __atomic_exchange_n(&own_counts, &count, __ATOMIC_RELAXED);
}

inline void PrintOwnCounts() {
  for (OwnCount* count = own_counts; count != nullptr; count = count->next) {
    printf("%s %ld\n", count->name, count->calls);
  }
}

#ifdef __clang__
#define PROBED extern "C" __attribute__((noinline))
#else
#define PROBED extern "C" __attribute__((noinline, noclone))
#endif

#define COUNT_CALL()                            \
  static OwnCount own = {__func__, 0, nullptr}; \
  CountCall(own)

// Keeps the call before it from becoming a jump.
#define KEEP_FRAME() asm volatile("")

#define EXPECT(condition)                                         \
  do {                                                            \
    if (!(condition)) {                                           \
      fprintf(stderr, "line %d: not %s\n", __LINE__, #condition); \
      abort();                                                    \
    }                                                             \
  } while (0)
