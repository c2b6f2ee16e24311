/* Leaves itself no spare descriptors, queued signals or address space, then starts threads on
 * ready-made stacks. */
#include <sys/resource.h>

#include "host.h"

enum { THREADS = 8, STACK_SIZE = 256 << 10 };
static char stacks[THREADS][STACK_SIZE] __attribute__((aligned(4096)));

static void lower(int resource, rlim_t value) {
  struct rlimit limit = {value, value};
  MUST(setrlimit(resource, &limit) == 0);
}

int main(void) {
  burn_ms(20);
  long mapped_kb = status_field("VmSize:");
  lower(RLIMIT_NOFILE, 3);
  lower(RLIMIT_SIGPENDING, 0);
  lower(RLIMIT_AS, (mapped_kb + 256) * 1024);

  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stacks[i], STACK_SIZE);
    MUST((errno = pthread_create(&threads[i], &attributes, burner, (void*)20)) == 0);
  }
  burn_ms(20);
  for (int i = 0; i < THREADS; i++)
    CHECK(join_thread(threads[i]) == 20, "thread %d did not finish its work", i);

  struct rlimit limit;
  CHECK(getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur == 3,
        "the descriptor limit changed");
  return ok();
}
