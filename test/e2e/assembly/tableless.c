/* tableless [LIBRARY]: main calls drive, and drive each of the kernels. Last it loads the library.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sys/mman.h>

#include "hosts/host.h"

typedef void Kernel(long rounds, void (*callback)(long));
Kernel pushes, under_stale_return, top_in_register, top_on_stack, jumps_into_loop, calls_back,
    calls_helper;

enum { ROUNDS = 1000000, KERNEL_US = 120000 };

void* stale_return;

NOINLINE void remember_return(void) { stale_return = __builtin_return_address(0); }

NOINLINE void decoy(void) {
  remember_return();
  spin(1);
}

NOINLINE void callback(long rounds) {
#if defined(__x86_64__)
  __asm__ volatile("xor %%ebx, %%ebx" : : : "rbx");
#else
  __asm__ volatile("mov x19, 0" : : : "x19");
#endif
  spin(rounds);
}

NOINLINE void drive(Kernel* kernel) {
  const long end = clock_us(CLOCK_THREAD_CPUTIME_ID) + KERNEL_US;
  while (clock_us(CLOCK_THREAD_CPUTIME_ID) < end) kernel(ROUNDS, callback);
}

static Kernel* generate(const void* code, size_t bytes) {
  void* page = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  MUST(mprotect(memcpy(page, code, bytes), bytes, PROT_READ | PROT_EXEC) == 0);
  __builtin___clear_cache(page, (char*)page + bytes);
  return (Kernel*)page;
}

NOINLINE void drive_generated(void) {
#if defined(__x86_64__)
  static const char kLeaf[] = "\x48\xff\xcf\x75\xfb\xc3"; /* dec %rdi; jnz; ret */
  /* As Python's: sub $8, %rsp; call *%rsi; add $8, %rsp; ret */
  static const char kTrampoline[] = "\x48\x83\xec\x08\xff\xd6\x48\x83\xc4\x08\xc3";
#else
  static const uint32_t kLeaf[] = {0xf1000400, 0x54ffffe1, 0xd65f03c0}; /* subs x0; b.ne; ret */
  /* As Python's: stp x29, x30, [sp, -16]!; mov x29, sp; blr x1; ldp x29, x30, [sp], 16; ret */
  static const uint32_t kTrampoline[] = {0xa9bf7bfd, 0x910003fd, 0xd63f0020, 0xa8c17bfd,
                                         0xd65f03c0};
#endif
  drive(generate(kLeaf, sizeof kLeaf));
  drive(generate(kTrampoline, sizeof kTrampoline));
  spin(1);
}

__attribute__((noinline, noreturn)) void never_returns(void) {
  drive(pushes);
  exit(0);
}

int main(int argc, char** argv) {
  Kernel* const kernels[] = {pushes,          under_stale_return, top_in_register, top_on_stack,
                             jumps_into_loop, calls_back,         calls_helper};
  decoy();
  for (int i = 0; i < COUNT(kernels); i++) drive(kernels[i]);
  drive_generated();
  if (argc > 1) return dlopen(argv[1], RTLD_NOW) == NULL;
  never_returns();
}
