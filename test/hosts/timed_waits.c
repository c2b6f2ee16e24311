/* Alternates short bursts of work with timed waits, none of which may end early. */
#include <poll.h>
#include <semaphore.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>

#include "host.h"

enum { ROUNDS = 50, WAIT_MS = 1 };
static const struct timespec span = {0, WAIT_MS * 1000000};
static int epoll_fd;
static sem_t never_posted;

/* Each of these returns 0 when it ran until its timeout. */
static int in_nanosleep(void) { return nanosleep(&span, NULL); }
static int in_raw_syscall(void) {
  return syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &span, NULL);
}
static int in_poll(void) { return poll(NULL, 0, WAIT_MS); }

static int in_select(void) {
  struct timeval timeout = {0, WAIT_MS * 1000};
  return select(0, NULL, NULL, NULL, &timeout);
}

static int in_epoll_wait(void) {
  struct epoll_event event;
  return epoll_wait(epoll_fd, &event, 1, WAIT_MS);
}

static int in_sem_timedwait(void) {
  long end = clock_us(CLOCK_REALTIME) + WAIT_MS * 1000 + 2;
  struct timespec deadline = {end / 1000000, end % 1000000 * 1000};
  return sem_timedwait(&never_posted, &deadline) == -1 && errno == ETIMEDOUT ? 0 : -1;
}

static const struct {
  const char* name;
  int (*run)(void);
} waits[] = {
    {"nanosleep", in_nanosleep},
    {"raw clock_nanosleep", in_raw_syscall},
    {"poll", in_poll},
    {"select", in_select},
    {"epoll_wait", in_epoll_wait},
    {"sem_timedwait", in_sem_timedwait},
};

static void* alternate(void* unused) {
  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < COUNT(waits); i++) {
      burn_us(50 + (round * 131 + i * 47) % 600);
      long start = clock_us(CLOCK_MONOTONIC);
      CHECK(waits[i].run() == 0, "%s did not time out: %m", waits[i].name);
      long waited = clock_us(CLOCK_MONOTONIC) - start;
      CHECK(waited >= WAIT_MS * 1000, "%s ended after only %ld us", waits[i].name, waited);
    }
  }
  return unused;
}

int main(void) {
  MUST((epoll_fd = epoll_create1(0)) >= 0);
  MUST(sem_init(&never_posted, 0, 0) == 0);
  pthread_t other = start_thread(alternate, 0);
  alternate(NULL);
  join_thread(other);
  return ok();
}
