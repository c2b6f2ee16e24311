/* undisturbed plain|stop|child|mask WAITS: timed waits between bursts of work, none of which may
 * end early. "stop" and "child" keep waking the waits in ways that the kernel hides. */
#include "support/programs/timed_work.h"

#include <errno.h>
#include <poll.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/select.h>
#include <sys/wait.h>

#include "support/programs/older_glibc.h"

/* Polling this many takes the kernel long enough for a tick to come while it is at it. */
enum { kWide = 900, kWaitNs = 1000000 };
static struct pollfd wide[kWide];
static int nothing_to_read;
static sem_t never_posted;
static long wait_ns = kWaitNs;
static volatile int finished;

static int wait_once(long turn, const sigset_t* mask) {
  const struct timespec span = {0, wait_ns};
  struct timeval timeout = {0, wait_ns / 1000};
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += (deadline.tv_nsec + wait_ns) / 1000000000;
  deadline.tv_nsec = (deadline.tv_nsec + wait_ns) % 1000000000;
  if (mask != NULL) return ppoll(wide, kWide, &span, mask);
  switch (turn % 5) {
    case 0:
      return wait_ns < kWaitNs ? nanosleep(&span, NULL) : poll(wide, kWide, 1);
    case 1:
      return ppoll(wide, wait_ns < kWaitNs ? 1 : kWide, &span, NULL);
    case 2:
      return select(0, NULL, NULL, NULL, &timeout);
    case 3:
      return sem_timedwait(&never_posted, &deadline) == -1 && errno == ETIMEDOUT ? 0 : -1;
    default:
      return nanosleep(&span, NULL);
  }
}

static pid_t keep_stopping_parent(void) {
  const pid_t parent = getpid();
  const pid_t child = fork();
  while (child == 0) {
    if (kill(parent, SIGSTOP) != 0) _exit(0);
    usleep(50);
    kill(parent, SIGCONT);
    usleep(300);
    if (getppid() != parent) _exit(0);
  }
  return child;
}

/* Blocked in the thread that it is sent to, an ignored signal is queued, and wakes another. */
static void* keep_sending_ignored_signal(void* unused) {
  sigset_t child_signal;
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  pthread_sigmask(SIG_BLOCK, &child_signal, NULL);
  while (!finished) {
    kill(gettid(), SIGCHLD);
    usleep(200);
  }
  return unused;
}

int main(int argc, char** argv) {
  int ends[2];
  if (argc != 3 || pipe(ends) != 0) return 2;
  nothing_to_read = ends[0];
  for (int i = 0; i < kWide; i++) wide[i] = (struct pollfd){nothing_to_read, POLLIN, 0};
  sem_init(&never_posted, 0, 0);
  sigset_t none;
  sigset_t all;
  sigemptyset(&none);
  sigfillset(&all);
  const int uses_mask = strcmp(argv[1], "mask") == 0;
  if (uses_mask) sigprocmask(SIG_SETMASK, &all, NULL);
  if (strcmp(argv[1], "plain") == 0) wait_ns = 1000;
  if (strcmp(argv[1], "stop") == 0) keep_stopping_parent();
  if (strcmp(argv[1], "child") == 0)
    start_named_thread("sender", keep_sending_ignored_signal, NULL);

  long interrupted = 0;
  long early = 0;
  const long waits = strtol(argv[2], NULL, 10);
  for (long turn = 0; turn < waits; turn++) {
    spin_steps(turn * 7919 % 40000);
    const double start = wall_seconds();
    interrupted += wait_once(turn, uses_mask ? &none : NULL) != 0;
    early += wall_seconds() - start < 0.99 * (double)wait_ns / 1e9;
  }
  finished = 1;
  print_truth("interrupted", (double)interrupted);
  print_truth("early", (double)early);
  return 0;
}
