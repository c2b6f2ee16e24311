/* Computes in nested handlers on a small, guarded alternate stack, and leaves them by longjmp. */
#include <setjmp.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "host.h"

#define AUTODISARM ((int)(1U << 31))
#define PAGE ((size_t)getpagesize())
enum { HANDLER_ROOM = 6144 };
static stack_t stack;
static sigjmp_buf outside;

static void expect_on_stack(void) {
  CHECK((size_t)((char*)__builtin_frame_address(0) - (char*)stack.ss_sp) < stack.ss_size,
        "the handler is on another stack");
  stack_t seen;
  MUST(sigaltstack(NULL, &seen) == 0);
  const int expected = stack.ss_flags == AUTODISARM ? SS_DISABLE : SS_ONSTACK;
  CHECK(seen.ss_flags == expected, "the flags in the handler are %#x", seen.ss_flags);
}

HANDLER(inner) {
  expect_on_stack();
  burn_ms(15);
}

HANDLER(outer) {
  volatile long canary = 42;
  expect_on_stack();
  burn_ms(15);
  raise(SIGALRM);
  CHECK(canary == 42, "the outer handler's frame was overwritten");
}

HANDLER(escape) {
  CHECK(sigaltstack(&stack, NULL) == -1 && errno == EPERM, "replaced the stack while on it");
  siglongjmp(outside, 1);
}

static void install(int flags) {
  const size_t size = 2 * min_signal_stack_size() + HANDLER_ROOM;
  char* memory =
      mmap(NULL, PAGE + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  MUST(memory != MAP_FAILED && mprotect(memory, PAGE, PROT_NONE) == 0);
  stack = (stack_t){.ss_sp = memory + PAGE, .ss_flags = flags, .ss_size = size};
  stack_t seen;
  MUST(sigaltstack(&stack, NULL) == 0 && sigaltstack(NULL, &seen) == 0);
  CHECK(seen.ss_sp == stack.ss_sp && seen.ss_flags == flags, "the stack reads back differently");
}

static void* body(void* unused) {
  const int kinds[] = {0, AUTODISARM, 0};
  for (int i = 0; i < COUNT(kinds); i++) {
    install(kinds[i]);
    burn_ms(10);
    raise(SIGUSR1);
  }
  if (sigsetjmp(outside, 1) == 0) raise(SIGHUP);

  const stack_t tiny = {.ss_sp = stack.ss_sp, .ss_size = 100};
  CHECK(sigaltstack(&tiny, NULL) == -1 && errno == ENOMEM, "a tiny stack was accepted");
  CHECK(syscall(SYS_sigaltstack, 8, NULL) == -1 && errno == EFAULT, "a bad pointer was read");
  CHECK(syscall(SYS_sigaltstack, NULL, 8) == -1 && errno == EFAULT, "a bad pointer was written");
  return unused;
}

int main(void) {
  handle(SIGUSR1, outer, SA_ONSTACK);
  handle(SIGALRM, inner, SA_ONSTACK);
  handle(SIGHUP, escape, SA_ONSTACK);
  body(NULL);
  join_thread(start_thread(body, 0));
  return ok();
}
