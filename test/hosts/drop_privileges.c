/* Gives up root step by step. After each step, no task of the process may have kept anything. */
#include <glob.h>
#include <grp.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "host.h"

enum { NOBODY = 65534, TEXT_BYTES = 4096 };

static void read_privileges(const char* status_file, char* text) {
  const char* const keys[] = {"Uid:", "Gid:", "Groups:", "Cap", "NoNewPrivs:"};
  FILE* file = fopen(status_file, "r");
  MUST(file != NULL);
  text[0] = '\0';
  for (char line[256]; fgets(line, sizeof line, file);)
    for (int i = 0; i < COUNT(keys); i++)
      if (strncmp(line, keys[i], strlen(keys[i])) == 0) strcat(text, line);
  fclose(file);
}

static void expect_all_alike(void) {
  char own[TEXT_BYTES], other[TEXT_BYTES];
  read_privileges("/proc/thread-self/status", own);
  glob_t tasks;
  MUST(glob("/proc/self/task/*/status", 0, NULL, &tasks) == 0);
  for (size_t i = 0; i < tasks.gl_pathc; i++) {
    read_privileges(tasks.gl_pathv[i], other);
    CHECK(strcmp(own, other) == 0, "%s has\n%sand not\n%s", tasks.gl_pathv[i], other, own);
  }
  globfree(&tasks);
  burn_ms(20);
}

static void keep_one_capability(void) {
  const unsigned kept = 1U << CAP_NET_BIND_SERVICE;
  struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, gettid()};
  struct __user_cap_data_struct sets[2] = {{kept, kept, kept}};
  syscall(SYS_capset, &header, sets);
  prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, CAP_NET_BIND_SERVICE, 0, 0);
}

int main(void) {
  burn_ms(40);
  MUST(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  expect_all_alike();
  if (seteuid(NOBODY) != 0) return skip("Needs root");
  expect_all_alike();
  MUST(seteuid(0) == 0 && initgroups("nobody", NOBODY) == 0 && setgid(NOBODY) == 0);
  prctl(PR_CAPBSET_DROP, CAP_SYS_ADMIN, 0, 0, 0);
  expect_all_alike();
  MUST(prctl(PR_SET_KEEPCAPS, 1, 0, 0, 0) == 0 && setuid(NOBODY) == 0);
  expect_all_alike();
  keep_one_capability();
  expect_all_alike();
  CHECK(setuid(0) == -1, "became root again");
  return ok();
}
