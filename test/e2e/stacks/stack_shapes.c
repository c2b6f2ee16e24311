/* stack_shapes SHAPE: works under frames that are hard to unwind. */
#include "support/programs/timed_work.h"

#include <alloca.h>
#include <dlfcn.h>
#include <libgen.h>
#include <signal.h>
#include <ucontext.h>

static const double kSeconds = 0.15;

FRAME static void leaf(void) { burn_seconds(kSeconds); }

/* In frames_CPU.S. */ void every_frame_size(void (*function)(void));
void based_on_register(void (*function)(void));
void without_table(void (*function)(void));
void opaque(void (*function)(void));

FRAME static void realigned(size_t bytes) {
  _Alignas(64) volatile char aligned[64];
  volatile char* extra = alloca(bytes);
  aligned[0] = extra[0] = 1;
  leaf();
  extra[0] = aligned[0];
}

FRAME static void handler(int signal) {
  (void)signal;
  leaf();
}

FRAME static void raise_signal(int flags) {
  static char alternate[1 << 16];
  const stack_t stack = {.ss_sp = alternate, .ss_size = sizeof alternate};
  struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
  sigfillset(&action.sa_mask);
  sigaltstack(&stack, NULL);
  sigaction(SIGUSR1, &action, NULL);
  raise(SIGUSR1);
}

FRAME static void read_clock(void) {
  for (const double end = cpu_seconds() + kSeconds; cpu_seconds() < end;) {
    for (int i = 0; i < 1000; i++) wall_seconds();
  }
}

FRAME static void call_libc(void) {
  for (const double end = cpu_seconds() + kSeconds; cpu_seconds() < end;) {
    for (int i = 0; i < 1000; i++) (void)dirname(NULL);
  }
}

FRAME static void coroutine(void) { leaf(); }

FRAME static void run_coroutine(void) {
  static char stack[1 << 16];
  ucontext_t caller;
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  context.uc_link = &caller;
  makecontext(&context, coroutine, 0);
  swapcontext(&caller, &context);
}

FRAME static void recurse(long depth) {
  if (depth == 0) {
    leaf();
  } else {
    recurse(depth - 1);
  }
}

FRAME static void swap_plugins(char** paths) {
  for (int round = 0; round < 200; round++) {
    void* plugin = dlopen(paths[round % 2], RTLD_NOW);
    if (plugin == NULL) abort();
    ((void (*)(void))dlsym(plugin, "run_plugin"))();
    dlclose(plugin);
  }
}

FRAME static void with_garbage_return_address(void) {
  void* volatile* slot = (void**)__builtin_frame_address(0) + 1;
  void* saved = *slot;
  *slot = (void*)-1;
  leaf();
  *slot = saved;
}

FRAME int main(int argc, char** argv) {
  const char* shape = argv[1];
  if (strcmp(shape, "sizes") == 0) every_frame_size(leaf);
  if (strcmp(shape, "register") == 0) based_on_register(leaf);
  if (strcmp(shape, "no-table") == 0) without_table(leaf);
  if (strcmp(shape, "opaque") == 0) opaque(leaf);
  if (strcmp(shape, "garbage") == 0) with_garbage_return_address();
  if (strcmp(shape, "realigned") == 0) realigned((size_t)argc * 100);
  if (strcmp(shape, "signal") == 0) raise_signal(0);
  if (strcmp(shape, "signal-stack") == 0) raise_signal(SA_ONSTACK);
  if (strcmp(shape, "vdso") == 0) read_clock();
  if (strcmp(shape, "libc") == 0) call_libc();
  if (strcmp(shape, "coroutine") == 0) run_coroutine();
  if (strcmp(shape, "recurse") == 0) recurse(strtol(argv[2], NULL, 10));
  if (strcmp(shape, "plugins") == 0) swap_plugins(argv + 2);
  return 0;
}
