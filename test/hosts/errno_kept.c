/* Sets errno, computes without calling anything, and expects errno to be unchanged. */
#include "host.h"

static void* watch_errno(void* first_value) {
  volatile int* location = &errno;
  for (int i = 0; i < 500; i++) {
    int expected = (int)(long)first_value + i;
    *location = expected;
    spin(50000);
    int found = *location;
    CHECK(found == expected, "errno changed from %d to %d", expected, found);
  }
  return NULL;
}

int main(void) {
  int at_start = errno;
  CHECK(at_start == 0, "errno is %d on entry to main", at_start);
  pthread_t threads[4];
  for (int i = 0; i < COUNT(threads); i++) threads[i] = start_thread(watch_errno, 1000 * (i + 1));
  watch_errno((void*)9000);
  for (int i = 0; i < COUNT(threads); i++) join_thread(threads[i]);
  return ok();
}
