/* Common code for the host programs: a check macro, CPU burners, threads and children. */
#ifndef HOST_H
#define HOST_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "support/programs/older_glibc.h"

#define SELF "/proc/self/exe"
#define NOINLINE __attribute__((noinline))
#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Unless `condition` holds, prints the printf-style message and exits with status 1. */
#define CHECK(condition, ...)              \
  do {                                     \
    if (!(condition)) {                    \
      dprintf(STDOUT_FILENO, __VA_ARGS__); \
      dprintf(STDOUT_FILENO, "\n");        \
      _exit(1);                            \
    }                                      \
  } while (0)

/* For calls that are expected to succeed and that report failure through errno. */
#define MUST(condition) CHECK(condition, "line %d: %s: %m", __LINE__, #condition)

/* Prints the verdict; the result is the exit status. */
static inline int ok(void) { return write(STDOUT_FILENO, "ok\n", 3) == 3 ? 0 : 1; }

/* For a host that can't do its job on this system. */
static inline int skip(const char* reason) {
  dprintf(STDOUT_FILENO, "%s", reason);
  return 77;
}

static inline long clock_us(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * 1000000L + now.tv_nsec / 1000;
}

/* Pure computation, a nanosecond or two a step: no calls and next to no stack. */
static inline void spin(long steps) {
  uint64_t state = 1;
  for (long i = 0; i < steps; i++) {
    state = state * 2862933555777941757u + 3;
    __asm__ volatile("" : "+r"(state) : : "memory");
  }
}

/* Spends this much of the calling thread's CPU time. */
static inline void burn_us(long us) {
  long end = clock_us(CLOCK_THREAD_CPUTIME_ID) + us;
  while (clock_us(CLOCK_THREAD_CPUTIME_ID) < end) spin(10000);
}

static inline void burn_ms(long ms) { burn_us(ms * 1000); }

/* A thread body that burns `(long)ms` milliseconds. */
static inline void* burner(void* ms) {
  burn_ms((long)ms);
  return ms;
}

static inline pthread_t start_thread(void* (*body)(void*), long argument) {
  pthread_t thread;
  int error = pthread_create(&thread, NULL, body, (void*)argument);
  CHECK(error == 0, "pthread_create: %s", strerror(error));
  return thread;
}

static inline long join_thread(pthread_t thread) {
  void* result;
  int error = pthread_join(thread, &result);
  CHECK(error == 0, "pthread_join: %s", strerror(error));
  return (long)result;
}

/* Replaces this process with a fresh copy of the program, with `role` as argv[1]. */
static inline void exec_self(const char* role) {
  execl(SELF, "host", role, (char*)NULL);
  CHECK(0, "exec: %m");
}

/* Starts a fresh copy of the program as a child, with `role` as argv[1]. */
static inline pid_t spawn_self(const char* role) {
  pid_t child = fork();
  MUST(child >= 0);
  if (child == 0) exec_self(role);
  return child;
}

/* Returns the child's wait status. A child that is stuck is killed and the check fails. */
static inline int wait_status(pid_t child) {
  long deadline = clock_us(CLOCK_MONOTONIC) + 5000000;
  int status = 0;
  pid_t reaped;
  while ((reaped = waitpid(child, &status, WNOHANG)) == 0) {
    if (clock_us(CLOCK_MONOTONIC) > deadline) {
      kill(child, SIGKILL);
      CHECK(0, "child still running after 5 s");
    }
    usleep(500);
  }
  MUST(reaped == child);
  return status;
}

static inline void expect_exit(pid_t child, int code) {
  int status = wait_status(child);
  CHECK(WIFEXITED(status), "child killed by signal %d", WTERMSIG(status));
  CHECK(WEXITSTATUS(status) == code, "child exited with %d, not %d", WEXITSTATUS(status), code);
}

static inline void expect_death(pid_t child, int sig) {
  int status = wait_status(child);
  CHECK(WIFSIGNALED(status) && WTERMSIG(status) == sig, "wait status %#x, not signal %d", status,
        sig);
}

/* Forks a child that exits with the result of `body`. */
static inline pid_t fork_into(int (*body)(void)) {
  pid_t child = fork();
  MUST(child >= 0);
  if (child == 0) _exit(body());
  return child;
}

static inline void handle(int sig, void (*handler)(int, siginfo_t*, void*), int flags) {
  struct sigaction action;
  memset(&action, 0, sizeof action);
  action.sa_sigaction = handler;
  action.sa_flags = flags | SA_SIGINFO;
  MUST(sigaction(sig, &action, NULL) == 0);
}

/* Defines a handler, which needn't use its parameters. */
#define HANDLER(name)                                                                        \
  static void name(__attribute__((unused)) int sig, __attribute__((unused)) siginfo_t* info, \
                   __attribute__((unused)) void* context)

static inline void mask_one(int how, int sig) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, sig);
  MUST(sigprocmask(how, &set, NULL) == 0);
}

static inline int is_blocked(int sig) {
  sigset_t set;
  MUST(sigprocmask(SIG_BLOCK, NULL, &set) == 0);
  return sigismember(&set, sig);
}

static inline int is_pending(int sig) {
  sigset_t set;
  MUST(sigpending(&set) == 0);
  return sigismember(&set, sig);
}

/* The lowest signal number in the set, or 0 if it is empty. */
static inline int first_signal(const sigset_t* set) {
  for (int sig = 1; sig < NSIG; sig++)
    if (sigismember(set, sig) == 1) return sig;
  return 0;
}

/* The number after `key` (such as "VmRSS:") in /proc/self/status. */
static inline long status_field(const char* key) {
  char line[512];
  long value = -1;
  FILE* file = fopen("/proc/self/status", "r");
  MUST(file != NULL);
  while (fgets(line, sizeof line, file))
    if (strncmp(line, key, strlen(key)) == 0) value = atol(line + strlen(key));
  fclose(file);
  return value;
}

#endif
