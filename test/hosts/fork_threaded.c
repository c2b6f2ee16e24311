/* Forks while other threads come and go; each child works, starts a thread and calls exit(). */
#include <stdatomic.h>

#include "host.h"

static atomic_int finished;

static void* churn_threads(void* unused) {
  while (!finished) join_thread(start_thread(burner, 1));
  return unused;
}

int main(void) {
  pthread_t threads[] = {start_thread(churn_threads, 0), start_thread(churn_threads, 0)};
  for (int i = 0; i < 20; i++) {
    burn_ms(1);
    pid_t child = fork();
    MUST(child >= 0);
    if (child == 0) {
      burn_ms(5);
      join_thread(start_thread(burner, 2));
      exit(10 + i);
    }
    expect_exit(child, 10 + i);
  }
  finished = 1;
  for (int i = 0; i < COUNT(threads); i++) join_thread(threads[i]);
  return ok();
}
