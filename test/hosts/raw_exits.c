/* Ends by raw system calls, from the last thread or for all; the status must be its own. */
#include <sys/syscall.h>

#include "host.h"
#include "support/programs/raw_syscall.h"

static void* work_and_exit(void* code) {
  burn_ms(30);
  syscall(SYS_exit, (long)code);
  return NULL;
}

static int exit_only_thread(void) { return work_and_exit((void*)11) != NULL; }

static int exit_unseen(void) {
  burn_ms(30);
  raw_syscall(SYS_exit, 12, 0, 0, 0);
  return 1;
}

static int exit_worker_last(void) {
  start_thread(work_and_exit, 13);
  return syscall(SYS_exit, 13);
}

static int exit_group(void) {
  start_thread(burner, 2000);
  burn_ms(30);
  return syscall(SYS_exit_group, 14);
}

int main(void) {
  int (*const ways[])(void) = {exit_only_thread, exit_unseen, exit_worker_last, exit_group};
  for (int i = 0; i < COUNT(ways); i++) expect_exit(fork_into(ways[i]), 11 + i);
  return ok();
}
