/* Installs a seccomp filter, on all threads, under which a profiler's favourite calls fail. */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "host.h"

#define DENY(call)                                       \
  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##call, 0, 1), \
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM)

HANDLER(ignore) {}

static int work(void) {
  burn_ms(40);
  join_thread(start_thread(burner, 40));
  handle(SIGSEGV, ignore, SA_ONSTACK);
  raise(SIGSEGV);
  /* Nothing may take a thread that sleeps for one that has gone. */
  usleep(150000);
  burn_ms(40);
  return 0;
}

int main(int argc, char** argv) {
  (void)argv;
  if (argc > 1) return work();
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      DENY(process_vm_readv),
      DENY(perf_event_open),
      DENY(socket),
      DENY(sched_setattr),
      DENY(unshare),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  const struct sock_fprog filter = {COUNT(rules), rules};
  MUST(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  MUST(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &filter) == 0);
  work();
  expect_exit(fork_into(work), 0);
  expect_exit(spawn_self("child"), 0);
  return ok();
}
