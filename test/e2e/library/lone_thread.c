/* Prints what glibc and the allocator believe after the profiler has been at work for a while. */
#include "support/programs/timed_work.h"

#include <malloc.h>
#include <sys/single_threaded.h>

int main(void) {
  const size_t allocated_before = mallinfo2().uordblks;
  burn_seconds(0.1);
  usleep(600000); /* Past the first checkpoint. */
  const size_t allocated_after = mallinfo2().uordblks;
  print_truth("single_threaded", __libc_single_threaded);
  print_truth("heap_growth", (double)(allocated_after - allocated_before));
  return 0;
}
