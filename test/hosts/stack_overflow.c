/* Overflows a thread's stack on purpose and recovers in a SIGSEGV handler on its own alternate
 * stack. */
#include <setjmp.h>

#include "host.h"

enum { OVERFLOWS = 60, STACK_SIZE = 128 << 10 };
static char alternate_stack[64 << 10];
static sigjmp_buf recovery;
static volatile uintptr_t fault_address, handler_frame, deepest_frame;

static void on_segv(int sig, siginfo_t* info, void* context) {
  (void)sig, (void)context;
  fault_address = (uintptr_t)info->si_addr;
  handler_frame = (uintptr_t)__builtin_frame_address(0);
  siglongjmp(recovery, 1);
}

NOINLINE static int dive(int depth) {
  volatile char padding[256];
  padding[0] = 1;
  deepest_frame = (uintptr_t)__builtin_frame_address(0);
  spin(5000);
  return depth < STACK_SIZE ? dive(depth + 1) + padding[0] : 0;
}

static void overflow_once(void) {
  if (sigsetjmp(recovery, 1) == 0) {
    dive(0);
    CHECK(0, "the stack never overflowed");
  }
  CHECK(handler_frame - (uintptr_t)alternate_stack < sizeof alternate_stack,
        "the handler ran on another stack");
  CHECK(labs((long)(deepest_frame - fault_address)) < 1024,
        "the fault at %#lx is not the recursion's own", fault_address);
}

static void* body(void* unused) {
  stack_t stack = {.ss_sp = alternate_stack, .ss_size = sizeof alternate_stack}, previous;
  MUST(sigaltstack(&stack, &previous) == 0);
  CHECK(previous.ss_flags & SS_DISABLE, "a new thread already had an alternate stack");
  for (int i = 0; i < OVERFLOWS; i++) overflow_once();
  return unused;
}

int main(void) {
  struct sigaction action = {.sa_sigaction = on_segv, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  MUST(sigaction(SIGSEGV, &action, NULL) == 0);
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_SIZE);
  MUST((errno = pthread_create(&thread, &attributes, body, NULL)) == 0);
  join_thread(thread);
  return ok();
}
