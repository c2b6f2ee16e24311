/* Tries programs that can't be run and works on; then another thread's exec succeeds. */
#include <spawn.h>

#include "host.h"

static void* replace_process(void* unused) {
  burn_ms(20);
  exec_self("last");
  return unused;
}

int main(int argc, char** argv) {
  if (argc > 1) {
    burn_ms(40);
    return ok();
  }
  start_thread(burner, 5000);
  for (int round = 0; round < 4; round++) {
    CHECK(execvp("no such program", argv) == -1 && errno == ENOENT, "execvp: %m");
    CHECK(execv("/", argv) == -1 && errno == EACCES, "execv: %m");
    pid_t child;
    CHECK(posix_spawn(&child, "/", NULL, NULL, argv, environ) == EACCES, "posix_spawn");
    burn_ms(20);
  }
  return join_thread(start_thread(replace_process, 0));
}
