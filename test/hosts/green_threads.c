/* Preempts coroutines by switching context inside the handler of a fast timer. */
#include <sys/time.h>
#include <ucontext.h>

#include "host.h"

enum { TASKS = 3, STEPS = 2000 };
static ucontext_t contexts[TASKS];
static char stacks[TASKS][64 << 10];
static volatile int current, steps[TASKS];

HANDLER(preempt) {
  const int from = current;
  current = (from + 1) % TASKS;
  swapcontext(&contexts[from], &contexts[current]);
}

static void count_steps(int task) {
  for (int i = 0; i < STEPS; i++) {
    spin(20000);
    CHECK(current == task && steps[task]++ == i, "task %d lost its place", task);
  }
}

static void run_task(int task) {
  mask_one(SIG_UNBLOCK, SIGALRM);
  count_steps(task);
  for (;;) pause();
}

int main(void) {
  mask_one(SIG_BLOCK, SIGALRM);
  for (int task = 1; task < TASKS; task++) {
    MUST(getcontext(&contexts[task]) == 0);
    contexts[task].uc_stack = (stack_t){.ss_sp = stacks[task], .ss_size = sizeof stacks[task]};
    makecontext(&contexts[task], (void (*)(void))run_task, 1, task);
  }
  handle(SIGALRM, preempt, SA_ONSTACK | SA_RESTART);
  const struct itimerval often = {{0, 470}, {0, 470}};
  MUST(setitimer(ITIMER_REAL, &often, NULL) == 0);
  mask_one(SIG_UNBLOCK, SIGALRM);
  count_steps(0);
  for (int task = 1; task < TASKS; task++)
    while (steps[task] < STEPS) pause();
  mask_one(SIG_BLOCK, SIGALRM);
  return ok();
}
