/* Blocks every signal and collects them with sigwait; only the ones it sent may turn up. */
#include "host.h"

int main(void) {
  const int sent[] = {SIGTERM, SIGUSR1, SIGUSR2,  SIGHUP,  SIGPROF,
                      SIGALRM, SIGURG,  SIGRTMIN, SIGRTMAX};
  sigset_t all, set;
  sigfillset(&all);
  MUST(sigprocmask(SIG_SETMASK, &all, NULL) == 0);

  pthread_t worker = start_thread(burner, 120);
  for (int i = 0; i < COUNT(sent); i++) {
    burn_ms(12);
    MUST(kill(getpid(), sent[i]) == 0);
    burn_ms(3);
    MUST(sigpending(&set) == 0);
    CHECK(sigismember(&set, sent[i]), "signal %d was taken by someone else", sent[i]);
    int received = 0;
    CHECK(sigwait(&all, &received) == 0 && received == sent[i], "sent signal %d, received %d",
          sent[i], received);
  }
  join_thread(worker);

  MUST(sigpending(&set) == 0);
  CHECK(!first_signal(&set), "signal %d is pending", first_signal(&set));
  MUST(sigprocmask(SIG_BLOCK, NULL, &set) == 0);
  for (int i = 0; i < COUNT(sent); i++)
    CHECK(sigismember(&set, sent[i]), "signal %d is not blocked", sent[i]);
  return ok();
}
