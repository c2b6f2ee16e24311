/* Takes every signal up to NSIG through handling, blocking, waiting, ignoring and exec. */
#include "host.h"

static volatile sig_atomic_t calls, open_in_handler;

static int is_usable(int sig) {
  return sig != SIGKILL && sig != SIGSTOP && (sig <= SIGSYS || sig >= SIGRTMIN);
}

HANDLER(count) {
  calls++;
  for (int other = 1; other < NSIG; other++)
    if (is_usable(other) && !is_blocked(other)) open_in_handler = other;
}

static void exercise(int sig, int flags) {
  struct sigaction action = {.sa_sigaction = count, .sa_flags = SA_SIGINFO | flags}, seen;
  sigfillset(&action.sa_mask);
  MUST(sigaction(sig, &action, NULL) == 0 && sigaction(sig, NULL, &seen) == 0);
  CHECK(seen.sa_sigaction == count && sigismember(&seen.sa_mask, NSIG - 1), "%d changed", sig);

  calls = 0;
  mask_one(SIG_BLOCK, sig);
  raise(sig);
  burn_us(700);
  CHECK(calls == 0 && is_pending(sig), "signal %d did not wait", sig);
  sigset_t all;
  sigfillset(&all);
  CHECK(sigwaitinfo(&all, NULL) == sig && !is_pending(sig), "sigwaitinfo missed signal %d", sig);
  raise(sig);
  mask_one(SIG_UNBLOCK, sig);
  CHECK(calls == 1, "the handler of signal %d ran %d times", sig, calls);
  CHECK(!open_in_handler, "signal %d was open in the handler of %d", open_in_handler, sig);
  MUST(sigaction(sig, NULL, &seen) == 0);
  CHECK((seen.sa_handler == SIG_DFL) == (flags == (int)SA_RESETHAND), "%d after delivery", sig);
  signal(sig, SIG_IGN);
  raise(sig);
}

static int check_inheritance(void) {
  burn_ms(40);
  for (int sig = 1; sig < NSIG; sig++) {
    if (!is_usable(sig)) continue;
    CHECK(is_blocked(sig) && !is_pending(sig), "signal %d is open or pending after exec", sig);
    CHECK(signal(sig, SIG_DFL) == SIG_IGN, "signal %d is not ignored after exec", sig);
  }
  return ok();
}

int main(int argc, char** argv) {
  (void)argv;
  if (argc > 1) return check_inheritance();
  const int flags[] = {0, SA_ONSTACK, (int)SA_RESETHAND};
  for (int i = 0; i < COUNT(flags); i++)
    for (int sig = 1; sig < NSIG; sig++)
      if (is_usable(sig)) exercise(sig, flags[i]);
  sigset_t all;
  sigfillset(&all);
  MUST(sigprocmask(SIG_SETMASK, &all, NULL) == 0);
  exec_self("inherit");
}
