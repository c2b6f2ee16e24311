/* hardened POLICY PROGRAM...: runs the program as a container or a hardened service would.
 * Exits with 77 if the kernel lacks the policy. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { kUnsupported = 77, kSetMdwe = 65, kRefuseExecGain = 1 };

/* Acts on the call if its third argument has all of `bits`. */
static int filter(unsigned call, unsigned bits, unsigned action) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 4),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
      BPF_STMT(BPF_ALU | BPF_AND | BPF_K, bits),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, bits, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, action),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  const struct sock_fprog program = {sizeof rules / sizeof rules[0], rules};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

static int confine(const char* policy) {
  const unsigned deny = SECCOMP_RET_ERRNO | EPERM;
  if (strcmp(policy, "kill-perf") == 0) {
    return filter(SYS_perf_event_open, 0, SECCOMP_RET_KILL_PROCESS);
  }
  if (strcmp(policy, "deny-timers") == 0) return filter(SYS_timer_create, 0, deny);
  if (strcmp(policy, "deny-sockets") == 0) return filter(SYS_socket, 0, deny);
  /* The two forms of systemd's MemoryDenyWriteExecute. */
  if (strcmp(policy, "mdwe-prctl") == 0) return prctl(kSetMdwe, kRefuseExecGain, 0, 0, 0);
  if (strcmp(policy, "mdwe-filter") == 0) {
    return filter(SYS_mprotect, PROT_EXEC, deny) || filter(SYS_mmap, PROT_EXEC | PROT_WRITE, deny);
  }
  if (strcmp(policy, "mdwe-kill") == 0) {
    return filter(SYS_mprotect, PROT_EXEC, SECCOMP_RET_KILL_PROCESS);
  }
  _exit(2);
}

int main(int argc, char** argv) {
  const struct rlimit no_core = {0, 0};
  if (argc < 3 || setrlimit(RLIMIT_CORE, &no_core) != 0) return 2;
  if (confine(argv[1]) != 0) return kUnsupported;
  execvp(argv[2], argv + 2);
  return 2;
}
