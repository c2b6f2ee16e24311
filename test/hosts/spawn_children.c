/* Starts children by fork+exec, vfork, posix_spawn and system(); wait() must see those and no
 * others. */
#include <spawn.h>

#include "host.h"

static char* const command[] = {"/bin/sh", "-c", "exit 7", NULL};

static pid_t by_fork(void) {
  pid_t child = fork();
  if (child == 0) {
    execv(command[0], command);
    _exit(127);
  }
  return child;
}

static pid_t by_vfork(void) {
  pid_t child = vfork();
  if (child == 0) {
    execv(command[0], command);
    _exit(127);
  }
  return child;
}

static pid_t by_vfork_without_exec(void) {
  pid_t child = vfork();
  if (child == 0) _exit(7);
  return child;
}

static pid_t by_posix_spawn(void) {
  pid_t child;
  errno = posix_spawn(&child, command[0], NULL, NULL, command, environ);
  return errno ? -1 : child;
}

static void expect_no_children(void) {
  CHECK(waitpid(-1, NULL, WNOHANG | __WALL) == -1 && errno == ECHILD, "there is an unknown child");
}

int main(void) {
  pid_t (*const starters[])(void) = {by_fork, by_vfork, by_vfork_without_exec, by_posix_spawn};
  expect_no_children();
  for (int round = 0; round < 5; round++) {
    int status;
    for (int i = 0; i < COUNT(starters); i++) {
      burn_ms(6);
      pid_t child = starters[i]();
      MUST(child > 0);
      CHECK(wait(&status) == child, "method %d: wait did not return the child", i);
      CHECK(status == W_EXITCODE(7, 0), "method %d: wait status %#x", i, status);
    }
    status = system(command[2]);
    CHECK(status == W_EXITCODE(7, 0), "system returned %#x", status);
    expect_no_children();
  }
  return ok();
}
