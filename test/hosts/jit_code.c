/* Runs generated code from anonymous memory, with no unwind tables and garbage in the frame
 * pointer. */
#include <sys/mman.h>

#include "host.h"

/* uint64_t sum_down_from(uint64_t n, uintptr_t garbage) */
#if defined(__x86_64__)
static const unsigned char machine_code[] = {
    0x55,             /* push rbp      */
    0x56,             /* push rsi      */
    0x48, 0x89, 0xf5, /* mov  rbp, rsi */
    0x31, 0xc0,       /* xor  eax, eax */
    0x48, 0x01, 0xf8, /* add  rax, rdi */
    0x48, 0xff, 0xcf, /* dec  rdi      */
    0x75, 0xf8,       /* jnz  the add  */
    0x5e,             /* pop  rsi      */
    0x5d,             /* pop  rbp      */
    0xc3,             /* ret           */
};
#else
static const uint32_t machine_code[] = {
    0xa9bf7bfd, /* stp  x29, x30, [sp, -16]! */
    0xaa0103fd, /* mov  x29, x1              */
    0xaa0103fe, /* mov  x30, x1              */
    0xaa0003e2, /* mov  x2, x0               */
    0xd2800000, /* mov  x0, 0                */
    0x8b020000, /* add  x0, x0, x2           */
    0xd1000442, /* sub  x2, x2, 1            */
    0xb5ffffc2, /* cbnz x2, the add          */
    0xa8c17bfd, /* ldp  x29, x30, [sp], 16   */
    0xd65f03c0, /* ret                       */
};
#endif

int main(void) {
  long page = sysconf(_SC_PAGESIZE);
  char* code = mmap(NULL, 3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  MUST(code != MAP_FAILED);
  char *data = code + page, *forbidden = code + 2 * page;
  memcpy(code, machine_code, sizeof machine_code);
  __builtin___clear_cache(code, code + sizeof machine_code);
  MUST(mprotect(forbidden, page, PROT_NONE) == 0);
  if (mprotect(code, page, PROT_READ | PROT_EXEC) != 0) return skip("No generated code here");

  /* Things that look like frame records: one that is its own caller, one that leads nowhere. */
  volatile uintptr_t cycle[2] = {(uintptr_t)cycle, (uintptr_t)code + 7};
  volatile uintptr_t dead_end[2] = {(uintptr_t)forbidden, (uintptr_t)forbidden};
  const uintptr_t garbage[] = {
      0,
      8,
      UINTPTR_MAX,
      0x8000000000000000,
      (uintptr_t)data,
      (uintptr_t)forbidden,
      (uintptr_t)forbidden - 4,
      (uintptr_t)cycle,
      (uintptr_t)dead_end,
      (uintptr_t)cycle + 3,
  };

  uint64_t (*sum_down_from)(uint64_t, uintptr_t) = (void*)code;
  const uint64_t n = 40000000;
  for (int i = 0; i < COUNT(garbage); i++)
    CHECK(sum_down_from(n, garbage[i]) == n * (n + 1) / 2, "wrong sum with the frame pointer %#lx",
          garbage[i]);
  return ok();
}
