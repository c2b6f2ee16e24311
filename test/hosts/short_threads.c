/* Starts and joins 10,000 short-lived threads; memory use must not grow with their number. */
#include "host.h"

enum { TOTAL = 10000, BATCH = 4, ALLOWED_GROWTH_KB = 32 << 10 };

static void* brief(void* number) {
  spin(10000);
  if ((long)number % 16 == 0) pthread_exit(number);
  return number;
}

int main(void) {
  long resident_early = 0;
  for (long first = 0; first < TOTAL; first += BATCH) {
    pthread_t threads[BATCH];
    for (int i = 0; i < BATCH; i++) threads[i] = start_thread(brief, first + i);
    for (int i = 0; i < BATCH; i++)
      CHECK(join_thread(threads[i]) == first + i, "thread %ld returned the wrong value", first + i);
    if (first == TOTAL / 10) resident_early = status_field("VmRSS:");
  }
  long growth = status_field("VmRSS:") - resident_early;
  CHECK(growth < ALLOWED_GROWTH_KB, "resident memory grew by %ld kB", growth);
  return ok();
}
