/* Spends its time in two system calls that glibc makes cancellation points of. */
#include "hosts/host.h"

static void* copy(void* unused) {
  static char buffer[1 << 16];
  const int zero = open("/dev/zero", O_RDONLY);
  const int random = open("/dev/urandom", O_WRONLY);
  while (clock_us(CLOCK_THREAD_CPUTIME_ID) < 300000) MUST(read(zero, buffer, sizeof buffer) > 0);
  while (clock_us(CLOCK_THREAD_CPUTIME_ID) < 600000) MUST(write(random, buffer, sizeof buffer) > 0);
  return unused;
}

int main(void) { return (int)join_thread(start_thread(copy, 0)); }
