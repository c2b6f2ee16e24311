/* A thread sends its own process a fatal signal. It must get no further, nor outrun the signal. */
#include "host.h"

static int ends[2];

static void* kill_and_go_on(void* target) {
  burn_ms(15);
  kill((pid_t)(long)target, SIGTERM);
  _exit(write(ends[1], "x", 1));
}

static void* queue_and_exit(void* unused) {
  burn_ms(15);
  sigqueue(getpid(), SIGTERM, (union sigval){0});
  _exit(unused == NULL);
}

static void* queue_and_exec(void* unused) {
  burn_ms(15);
  sigqueue(getpid(), SIGTERM, (union sigval){0});
  execl("/bin/true", "true", unused, (char*)NULL);
  _exit(1);
}

static int by_pid(void) { return join_thread(start_thread(kill_and_go_on, getpid())); }
static int by_queue(void) { return join_thread(start_thread(queue_and_exit, 0)); }
static int before_exec(void) { return join_thread(start_thread(queue_and_exec, 0)); }

static int by_group(void) {
  MUST(setpgid(0, 0) == 0);
  return join_thread(start_thread(kill_and_go_on, 0));
}

int main(void) {
  int (*const ways[])(void) = {by_pid, by_group, by_queue, before_exec};
  MUST(pipe2(ends, O_NONBLOCK) == 0);
  for (int round = 0; round < 3; round++)
    for (int i = 0; i < COUNT(ways); i++) expect_death(fork_into(ways[i]), SIGTERM);
  char byte;
  CHECK(read(ends[0], &byte, 1) == -1, "a thread ran on after its kill");
  return ok();
}
