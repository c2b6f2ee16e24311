/* Calls both versions of the functions whose oldest one behaves differently. */
#include <spawn.h>
#include <sys/stat.h>

#include "host.h"

/* Younger CPUs never had the first kind, so there the oldest version is like the newest. */
#if defined(__x86_64__)
#define OLDEST "GLIBC_2.2.5"
typedef int oldest_timer_t;
enum { OLDEST_SPAWN_RUNS_TEXT = 1 };
#else
#define OLDEST "GLIBC_2.17"
typedef long oldest_timer_t;
enum { OLDEST_SPAWN_RUNS_TEXT = 0 };
#endif

int oldest_timer_create(clockid_t, struct sigevent*, oldest_timer_t*);
int oldest_timer_settime(oldest_timer_t, int, const struct itimerspec*, struct itimerspec*);
__typeof__(posix_spawn) oldest_posix_spawn;
__asm__(".symver oldest_timer_create, timer_create@" OLDEST);
__asm__(".symver oldest_timer_settime, timer_settime@" OLDEST);
__asm__(".symver oldest_posix_spawn, posix_spawn@" OLDEST);

static void expect_alarm(void) {
  sigset_t alarm;
  sigemptyset(&alarm);
  sigaddset(&alarm, SIGALRM);
  MUST(sigtimedwait(&alarm, NULL, &(struct timespec){5, 0}) == SIGALRM);
}

static void use_timers(void) {
  const struct itimerspec soon = {.it_value = {0, 1000000}};
  mask_one(SIG_BLOCK, SIGALRM);
  timer_t timer;
  memset(&timer, 0x55, sizeof timer);
  MUST(timer_create(CLOCK_MONOTONIC, NULL, &timer) == 0 &&
       timer_settime(timer, 0, &soon, NULL) == 0);
  expect_alarm();

  oldest_timer_t ids[2] = {-1, -1};
  MUST(oldest_timer_create(CLOCK_MONOTONIC, NULL, &ids[0]) == 0 && ids[1] == -1);
  MUST(oldest_timer_settime(ids[0], 0, &soon, NULL) == 0);
  expect_alarm();
}

static void spawn_a_text_file(void) {
  FILE* script = fopen("script", "w");
  MUST(script != NULL && fputs("exit 3\n", script) >= 0 && fchmod(fileno(script), 0700) == 0);
  fclose(script);
  char* arguments[] = {"script", NULL};
  pid_t child;
  MUST(posix_spawn(&child, "./script", NULL, NULL, arguments, environ) == ENOEXEC);
  MUST(posix_spawnp(&child, "./script", NULL, NULL, arguments, environ) == ENOEXEC);
  const int error = oldest_posix_spawn(&child, "./script", NULL, NULL, arguments, environ);
  MUST(error == (OLDEST_SPAWN_RUNS_TEXT ? 0 : ENOEXEC));
  if (error == 0) expect_exit(child, 3);
}

int main(void) {
  use_timers();
  spawn_a_text_file();
  burn_ms(150);
  return ok();
}
