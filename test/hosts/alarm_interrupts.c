/* Times out blocking reads with SIGALRM, whose handler lacks SA_RESTART; none may be restarted. */
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <ucontext.h>

#include "host.h"

enum { READS = 2500, PIECES = 1024, SYSCALL_BYTES = 2 };
static int ends[2];

HANDLER(on_alarm) {
#if defined(__x86_64__)
  /* The kernel has stepped back to the syscall instruction, which had left its own end in rcx. */
  const greg_t* registers = ((ucontext_t*)context)->uc_mcontext.gregs;
  CHECK(registers[REG_RAX] != SYS_readv || registers[REG_RCX] != registers[REG_RIP] + SYSCALL_BYTES,
        "the read is about to be restarted");
#else
  /* That looks just like a read that is about to be made, which a signal meets only by rare luck.
   */
  static int times;
  const mcontext_t* registers = &((ucontext_t*)context)->uc_mcontext;
  const int is_at_read = registers->regs[8] == SYS_readv && *(uint32_t*)registers->pc == 0xd4000001;
  CHECK((times += is_at_read) < 5, "reads are being restarted");
#endif
}

static long read_pieces(const struct iovec* pieces) {
#if defined(__x86_64__)
  return readv(ends[0], pieces, PIECES);
#else
  /* In glibc 2.41's readv, an emulator often lets a signal in just before the call. */
  return syscall(SYS_readv, ends[0], pieces, PIECES);
#endif
}

int main(void) {
  /* So many pieces keep each call in the kernel for a while before it sleeps. */
  static char bytes[PIECES];
  static struct iovec pieces[PIECES];
  for (int i = 0; i < PIECES; i++) pieces[i] = (struct iovec){&bytes[i], 1};
  MUST(pipe(ends) == 0);
  handle(SIGALRM, on_alarm, 0);
  const struct itimerval often = {{0, 137}, {0, 137}}, never = {{0, 0}, {0, 0}};
  MUST(setitimer(ITIMER_REAL, &often, NULL) == 0);
  for (int i = 0; i < READS; i++) {
    burn_us(40);
    CHECK(read_pieces(pieces) == -1 && errno == EINTR, "the read ended with %m");
  }
  MUST(setitimer(ITIMER_REAL, &never, NULL) == 0);
  return ok();
}
