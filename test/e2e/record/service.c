/* A master with a busy worker. For each SIGUSR1 it runs two jobs, one forked and one by exec. */
#define _GNU_SOURCE
#include "support/programs/timed_work.h"

#include <signal.h>
#include <sys/wait.h>

enum { kLongestLifeSeconds = 60 };

FRAME void forked_job(void) { burn_seconds(0.08); }
FRAME void new_program_job(void) { burn_seconds(0.08); }
FRAME void serve(void) { burn_seconds(0.01); }
FRAME void await_request(void) { usleep(20000); }

static void run_jobs(char* program) {
  if (fork() == 0) {
    forked_job();
    exit(0);
  }
  wait(NULL);
  if (fork() == 0) execl(program, program, "job", NULL);
  wait(NULL);
  const pid_t lasting = fork();
  while (lasting == 0) pause();
  print_truth("lasting", lasting);
}

int main(int argc, char** argv) {
  if (argc > 1) {
    new_program_job();
    return 0;
  }
  alarm(kLongestLifeSeconds);
  sigset_t wanted;
  sigemptyset(&wanted);
  sigaddset(&wanted, SIGUSR1);
  sigprocmask(SIG_BLOCK, &wanted, NULL);
  const pid_t worker = fork();
  while (worker == 0) {
    serve();
    await_request();
  }
  print_truth("worker", worker);
  for (int signal; sigwait(&wanted, &signal) == 0;) run_jobs(argv[0]);
  return 0;
}
