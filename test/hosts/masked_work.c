/* Works with every signal blocked, in each way that a program can come to that. */
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <ucontext.h>

#include "host.h"

static sigset_t all;
static long work_ms = 40;

static void work(void) {
  burn_ms(work_ms);
  sigset_t pending;
  MUST(sigpending(&pending) == 0);
  CHECK(!first_signal(&pending), "signal %d is pending", first_signal(&pending));
  CHECK(is_blocked(SIGTERM) && is_blocked(NSIG - 1), "the mask is not full");
}

HANDLER(work_in_handler) { work(); }

static void* work_in_thread(void* unused) {
  work();
  return unused;
}

static void in_handler(int flags) {
  struct sigaction action = {.sa_sigaction = work_in_handler, .sa_mask = all, .sa_flags = flags};
  MUST(sigaction(SIGUSR1, &action, NULL) == 0 && raise(SIGUSR1) == 0);
}

static void in_handler_during_sigsuspend(int flags) {
  handle(SIGUSR1, work_in_handler, flags);
  mask_one(SIG_BLOCK, SIGUSR1);
  raise(SIGUSR1);
  sigset_t others = all;
  sigdelset(&others, SIGUSR1);
  CHECK(sigsuspend(&others) == -1 && errno == EINTR, "sigsuspend: %m");
  mask_one(SIG_UNBLOCK, SIGUSR1);
}

static void in_coroutine(void) {
  static char stack[64 << 10];
  ucontext_t caller, coroutine;
  MUST(getcontext(&coroutine) == 0);
  coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  coroutine.uc_link = &caller;
  coroutine.uc_sigmask = all;
  makecontext(&coroutine, work, 0);
  MUST(swapcontext(&caller, &coroutine) == 0);
}

static void in_thread_with_own_mask(void) {
#if __GLIBC_PREREQ(2, 32)
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setsigmask_np(&attributes, &all);
  MUST((errno = pthread_create(&thread, &attributes, work_in_thread, NULL)) == 0);
  join_thread(thread);
#endif
}

int main(void) {
  sigfillset(&all);
  const int flags[] = {SA_SIGINFO, SA_SIGINFO | SA_ONSTACK};
  for (int i = 0; i < COUNT(flags); i++) in_handler(flags[i]);
  in_coroutine();
  in_thread_with_own_mask();
  CHECK(!is_blocked(SIGTERM) && !is_blocked(NSIG - 1), "the mask stayed full");

  MUST(syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, NULL, NSIG / 8) == 0);
  int queue = signalfd(-1, &all, SFD_NONBLOCK);
  work();
  join_thread(start_thread(work_in_thread, 0));
  struct signalfd_siginfo info;
  CHECK(read(queue, &info, sizeof info) == -1, "signalfd gave signal %d", info.ssi_signo);

  /* A sample can be held back here, and must not send the thread back into its wait. */
  work_ms = 6;
  sigset_t none;
  sigemptyset(&none);
  MUST(sigprocmask(SIG_SETMASK, &none, NULL) == 0);
  for (int i = 0; i < COUNT(flags); i++) in_handler_during_sigsuspend(flags[i]);
  return ok();
}
