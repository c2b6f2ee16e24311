/* paced_loop PACER PERIOD_US SECONDS [LIBRARY]: three steps in each period, of 3, 2 and 1 parts.
 * Prints each step's CPU time, and fails if a wait ends early or a transfer comes short.
 * With LIBRARY, it runs under that library where perf_event_open is forbidden. */
#define _GNU_SOURCE
#include <linux/filter.h>
#include <linux/futex.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <stddef.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>

#include "hosts/host.h"

enum { US_PER_SECOND = 1000000, PARTS = 10, TRANSFER_BYTES = 1 << 18 };

static double period_us;
static long start_us;
static int timer, ends[2];

static long now_us(void) { return clock_us(CLOCK_MONOTONIC); }
static long deadline_of(long period) { return start_us + (long)((double)period * period_us); }
static struct timespec to_timespec(long us) {
  return (struct timespec){us / US_PER_SECOND, us % US_PER_SECOND * 1000};
}

static inline __attribute__((always_inline)) long work(int parts) {
  const long before = clock_us(CLOCK_THREAD_CPUTIME_ID);
  for (const long end = now_us() + (long)(period_us * parts / PARTS); now_us() < end;) spin(200);
  return clock_us(CLOCK_THREAD_CPUTIME_ID) - before;
}

NOINLINE long sense(void) { return work(3); }
NOINLINE long plan(void) { return work(2); }
NOINLINE long act(void) { return work(1); }

static void sleep_until(long us) {
  const struct timespec until = to_timespec(us);
  MUST(clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == 0);
}

static long next_deadline(void) {
  return deadline_of((long)((double)(now_us() - start_us) / period_us) + 1);
}

static int serve_deadlines(void) {
  close(ends[0]);
  for (long deadline; read(ends[1], &deadline, sizeof deadline) > 0;) {
    sleep_until(deadline);
    MUST(write(ends[1], "", 1) == 1);
  }
  return 0;
}

static void wait_until(const char* pacer, long deadline) {
  static char bytes[TRANSFER_BYTES];
  struct epoll_event event;
  MUST(timerfd_settime(timer, TFD_TIMER_ABSTIME,
                       &(struct itimerspec){.it_value = to_timespec(deadline)}, NULL) == 0);
  if (strcmp(pacer, "timerfd") == 0) {
    MUST(read(timer, bytes, sizeof(uint64_t)) > 0);
  } else if (strcmp(pacer, "poll") == 0) {
    MUST(poll(&(struct pollfd){timer, POLLIN, 0}, 1, 1000) == 1);
  } else if (strcmp(pacer, "epoll") == 0) {
    MUST(epoll_wait(ends[0], &event, 1, 1000) == 1);
  } else if (strcmp(pacer, "socket") == 0) {
    MUST(write(ends[0], &deadline, sizeof deadline) > 0 && read(ends[0], bytes, 1) == 1);
  } else if (strcmp(pacer, "raw-futex") == 0) {
    const struct timespec until = to_timespec(deadline);
    MUST(syscall(SYS_futex, &timer, FUTEX_WAIT_BITSET, timer, &until, NULL, -1) < 0 &&
         errno == ETIMEDOUT);
  } else {
    if (strcmp(pacer, "transfer") == 0) MUST(read(ends[0], bytes, sizeof bytes) == sizeof bytes);
    sleep_until(deadline);
  }
  CHECK(now_us() >= deadline, "a wait ended early");
}

static void prepare(const char* pacer) {
  timer = timerfd_create(CLOCK_MONOTONIC, 0);
  if (strcmp(pacer, "transfer") == 0) ends[0] = open("/dev/urandom", O_RDONLY);
  if (strcmp(pacer, "epoll") == 0) {
    ends[0] = epoll_create1(0);
    MUST(epoll_ctl(ends[0], EPOLL_CTL_ADD, timer, &(struct epoll_event){.events = EPOLLIN}) == 0);
  }
  if (strcmp(pacer, "socket") == 0) {
    MUST(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    fork_into(serve_deadlines);
  }
}

static void run_without_perf(char** argv) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  MUST(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  MUST(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT(rules), rules}) == 0);
  setenv("LD_PRELOAD", argv[4], 1);
  argv[4] = NULL;
  execv(argv[0], argv);
}

int main(int argc, char** argv) {
  if (argc > 4) run_without_perf(argv);
  period_us = atof(argv[2]);
  prepare(argv[1]);
  /* Ticks fall on whole multiples of their length; here the first step meets them. */
  start_us = now_us() / US_PER_SECOND * US_PER_SECOND - (long)(period_us / PARTS);
  long spent[3] = {0};
  for (const long end = now_us() + atol(argv[3]) * US_PER_SECOND; now_us() < end;) {
    wait_until(argv[1], next_deadline());
    spent[0] += sense();
    spent[1] += plan();
    spent[2] += act();
  }
  printf("sense %ld\nplan %ld\nact %ld\n", spent[0], spent[1], spent[2]);
  return 0;
}
