/* Works 20,000 calls deep; backtrace() there must list those calls and only frames of the program
 * and libc. */
#include <dlfcn.h>
#include <execinfo.h>

#include "host.h"

enum { DEPTH = 20000 };
static void *return_addresses[DEPTH], *trace[DEPTH + 64];

static void expect_familiar(void* address) {
  Dl_info self, found;
  CHECK(dladdr(trace, &self) && dladdr(address, &found), "frame %p is in no loaded object",
        address);
  const char* file = found.dli_fname;
  const int is_glibc = strstr(file, "/libc.so") || strstr(file, "/libpthread.so");
  CHECK(found.dli_fbase == self.dli_fbase || is_glibc, "backtrace has a frame in %s", file);
}

NOINLINE static void at_bottom(void) {
  for (int round = 0; round < 5; round++) {
    burn_ms(15);
    /* trace[0] is in this function, trace[1] in the innermost descend. */
    int frames = backtrace(trace, COUNT(trace));
    CHECK(frames >= DEPTH + 2, "backtrace found only %d frames", frames);
    for (int i = 0; i < DEPTH; i++)
      CHECK(trace[i + 2] == return_addresses[i], "frame %d differs", i + 2);
    for (int i = DEPTH + 2; i < frames; i++) expect_familiar(trace[i]);
  }
}

NOINLINE static void descend(int remaining) {
  return_addresses[remaining] = __builtin_return_address(0);
  if (remaining > 0)
    descend(remaining - 1);
  else
    at_bottom();
  spin(1); /* Keeps the calls above from becoming jumps. */
}

static void* body(void* unused) {
  descend(DEPTH - 1);
  return unused;
}

int main(void) {
  body(NULL);
  join_thread(start_thread(body, 0));
  return ok();
}
