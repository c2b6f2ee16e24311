/* Gives up root by ways that no wrapper sees. Within a moment, no task may have it. */
#include <dlfcn.h>
#include <glob.h>
#include <gnu/lib-names.h>
#include <sys/syscall.h>

#include "host.h"

enum { NOBODY = 65534, PATIENCE_MS = 2000 };

static void* libc_function(const char* name) { return dlsym(dlopen(LIBC_SO, RTLD_LAZY), name); }

static int some_task_is_root(void) {
  int found = 0;
  glob_t tasks;
  MUST(glob("/proc/self/task/*/status", 0, NULL, &tasks) == 0);
  for (size_t i = 0; i < tasks.gl_pathc; i++) {
    FILE* file = fopen(tasks.gl_pathv[i], "r");
    for (char line[256]; file != NULL && fgets(line, sizeof line, file);)
      found |= strncmp(line, "Uid:", 4) == 0 && strstr(line, "\t0") != NULL;
    if (file != NULL) fclose(file);
  }
  globfree(&tasks);
  return found;
}

static int expect_root_to_go(void) {
  for (int ms = 0; some_task_is_root(); ms++) {
    CHECK(ms < PATIENCE_MS, "a task is still root");
    usleep(1000);
  }
  burn_ms(100);
  return 0;
}

static int drop_through_handle(void) {
  burn_ms(100);
  MUST(((int (*)(uid_t))libc_function("setuid"))(NOBODY) == 0);
  return expect_root_to_go();
}

static int drop_by_raw_call(void) {
  burn_ms(100);
  MUST(((long (*)(long, ...))libc_function("syscall"))(SYS_setresuid, NOBODY, NOBODY, NOBODY) == 0);
  return expect_root_to_go();
}

int main(void) {
  if (geteuid() != 0) return skip("Needs root");
  expect_exit(fork_into(drop_through_handle), 0);
  expect_exit(fork_into(drop_by_raw_call), 0);
  return ok();
}
