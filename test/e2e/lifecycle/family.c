/* Usage: family WAY. Starts a child in that way; each works a little in a function of its own. */
#define _GNU_SOURCE
#include "support/programs/timed_work.h"

#include <spawn.h>
#include <sys/wait.h>

FRAME void parent_work(void) { burn_seconds(0.06); }
FRAME void child_work(void) { burn_seconds(0.06); }

int main(int argc, char** argv) {
  const char* volatile way = argc > 1 ? argv[1] : "";
  char* child[] = {argv[0], "child", NULL};
  if (strcmp(way, "child") == 0) {
    child_work();
    return 0;
  }
  parent_work();
  pid_t pid = 0;
  if (strcmp(way, "fork") == 0 && fork() == 0) child_work();
  if (strcmp(way, "fork-exec") == 0 && fork() == 0) execv(child[0], child);
  if (strcmp(way, "vfork") == 0 && vfork() == 0) execv(child[0], child);
  if (strcmp(way, "posix_spawn") == 0) posix_spawn(&pid, child[0], NULL, NULL, child, environ);
  if (strcmp(way, "exec") == 0) execv(child[0], child);
  if (strcmp(way, "system") == 0) {
    setenv("FAMILY", child[0], 1);
    return system("exec \"$FAMILY\" child");
  }
  for (int i = 0; strcmp(way, "brief") == 0 && i < 20; i++) {
    if (fork() == 0) _exit(0);
    wait(NULL);
  }
  wait(NULL);
  return 0;
}
