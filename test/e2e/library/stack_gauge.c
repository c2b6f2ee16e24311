/* Prints how much of the thread's real alternate stack, the profiler's, its handler has used. */
#include "support/programs/timed_work.h"

#include <signal.h>

#include "support/programs/raw_syscall.h"

int main(void) {
  stack_t stack = {0};
  raw_syscall(SYS_sigaltstack, 0, (long)&stack, 0, 0);
  char text[64];
  while (cpu_seconds() < 0.2) snprintf(text, sizeof text, "%f", wall_seconds());

  const volatile char* bytes = stack.ss_sp;
  size_t untouched = 0;
  while (untouched < stack.ss_size && bytes[untouched] == 0) untouched++;
  print_truth("size", (double)stack.ss_size);
  print_truth("used", (double)(stack.ss_size - untouched));
  return 0;
}
