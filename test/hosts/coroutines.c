/* Switches between makecontext coroutines whose small, guarded stacks are mostly full. */
#include <sys/mman.h>
#include <ucontext.h>

#include "host.h"

enum { COROUTINES = 16, TURNS = 400, STACK_SIZE = 8192, LOCALS = 6000 };
static ucontext_t scheduler, contexts[COROUTINES];
static int turns_taken[COROUTINES];

static void coroutine(int id) {
  volatile char locals[LOCALS];
  for (int i = 0; i < LOCALS; i++) locals[i] = id;
  for (int turn = 0; turn < TURNS; turn++) {
    spin(20000);
    turns_taken[id] += locals[turn * (LOCALS / TURNS)] == id;
    swapcontext(&contexts[id], &scheduler);
  }
}

static void create(int id) {
  long page = sysconf(_SC_PAGESIZE);
  char* memory =
      mmap(NULL, page + STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  MUST(memory != MAP_FAILED && mprotect(memory, page, PROT_NONE) == 0);
  MUST(getcontext(&contexts[id]) == 0);
  contexts[id].uc_stack = (stack_t){.ss_sp = memory + page, .ss_size = STACK_SIZE};
  contexts[id].uc_link = &scheduler;
  makecontext(&contexts[id], (void (*)(void))coroutine, 1, id);
}

int main(void) {
  for (int id = 0; id < COROUTINES; id++) create(id);
  for (int turn = 0; turn <= TURNS; turn++)
    for (int id = 0; id < COROUTINES; id++) MUST(swapcontext(&scheduler, &contexts[id]) == 0);
  for (int id = 0; id < COROUTINES; id++)
    CHECK(turns_taken[id] == TURNS, "coroutine %d had %d good turns", id, turns_taken[id]);
  return ok();
}
