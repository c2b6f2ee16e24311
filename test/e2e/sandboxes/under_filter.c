/* under_filter WHEN ACTION NUMBER...: works and sleeps under a filter that acts on those system
 * calls. WHEN is `self`, `all-threads`, `strict`, or a library to preload into a copy that inherits
 * it. ACTION is `kill`, `trap` or `fail`. */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "hosts/host.h"

enum { MOST_RULES = 64 };

static void install(unsigned flags, const char* action, char** numbers) {
  unsigned verdict = SECCOMP_RET_ERRNO | EPERM;
  if (strcmp(action, "kill") == 0) verdict = SECCOMP_RET_KILL_PROCESS;
  if (strcmp(action, "trap") == 0) verdict = SECCOMP_RET_TRAP;
  struct sock_filter rules[MOST_RULES] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr))};
  unsigned short count = 1;
  for (; *numbers != NULL; numbers++) {
    rules[count++] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, atoi(*numbers), 0, 1);
    rules[count++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, verdict);
  }
  rules[count++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
  MUST(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  MUST(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &(struct sock_fprog){count, rules}) ==
       0);
}

NOINLINE void before(void) { burn_ms(100); }
NOINLINE void after(void) { burn_ms(200); }
NOINLINE void rest(void) { MUST(usleep(300000) == 0); }

int main(int argc, char** argv) {
  if (argc > 1 && argv[1][0] == '/') {
    install(0, argv[2], argv + 3);
    setenv("LD_PRELOAD", argv[1], 1);
    execl(argv[0], argv[0], (char*)NULL);
  }
  before();
  if (argc > 1 && strcmp(argv[1], "strict") == 0) {
    MUST(prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT, 0, 0, 0) == 0);
    spin(100000000);
    syscall(SYS_exit, ok());
  }
  if (argc > 1)
    install(strcmp(argv[1], "self") == 0 ? 0 : SECCOMP_FILTER_FLAG_TSYNC, argv[2], argv + 3);
  after();
  rest();
  join_thread(start_thread(burner, 20));
  return ok();
}
