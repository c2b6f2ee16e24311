/* Makes children past the fork handlers. Each has a timer and an alternate stack of its own. */
#include <sched.h>
#include <sys/syscall.h>

#include "host.h"
#include "support/programs/raw_syscall.h"

static char alternate_stack[64 << 10], clone_stack[256 << 10] __attribute__((aligned(16)));
static volatile uintptr_t handler_frame;

HANDLER(note_frame) { handler_frame = (uintptr_t)__builtin_frame_address(0); }

static int be_child(void* milliseconds) {
  handle(SIGUSR1, note_frame, SA_ONSTACK);
  const stack_t stack = {.ss_sp = alternate_stack, .ss_size = sizeof alternate_stack};
  MUST(sigaltstack(&stack, NULL) == 0);
  burn_ms((long)milliseconds);
  MUST(kill(getpid(), SIGUSR1) == 0);
  CHECK(handler_frame - (uintptr_t)alternate_stack < sizeof alternate_stack, "wrong stack");
  return 7;
}

static timer_t timer;

static void check_timer(void) {
  struct itimerspec left;
  _exit(timer_gettime(timer, &left) == 0 ? 8 : 1);
}

static void leave_thread_with_timer(void) {
  struct sigevent event = {.sigev_notify = SIGEV_NONE};
  MUST(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
  atexit(check_timer);
  pthread_exit(NULL);
}

int main(void) {
  burn_ms(80);
  pid_t child = _Fork();
  if (child == 0) _exit(be_child((void*)80));
  expect_exit(child, 7);
  if ((child = fork_by_syscall()) == 0) _exit(be_child(NULL));
  expect_exit(child, 7);
  expect_exit(clone(be_child, clone_stack + sizeof clone_stack, SIGCHLD, NULL), 7);
  if ((child = fork_by_syscall()) == 0) leave_thread_with_timer();
  expect_exit(child, 8);
  return ok();
}
