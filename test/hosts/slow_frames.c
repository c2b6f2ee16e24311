/* Works under 1,500 frames that only a full unwinder can leave, so that walking them takes longer
 * than a sampler's period. The work must still get done. */
#include "host.h"

enum { DEPTH = 1500, ROUNDS = 10000, STEPS = 50000 };

NOINLINE void at_bottom(void) {
  for (int round = 0; round < ROUNDS; round++) spin(STEPS);
}

/* Like the loader's lazy binding, it keeps its frame's address in a register of its own. */
void descend(int remaining);
#if defined(__x86_64__)
__asm__(
    ".text\n"
    ".type descend, @function\n"
    "descend:\n"
    "  .cfi_startproc\n"
    "  push %rbx\n"
    "  .cfi_def_cfa_offset 16\n"
    "  .cfi_offset rbx, -16\n"
    "  mov %rsp, %rbx\n"
    "  .cfi_def_cfa_register rbx\n"
    "  dec %edi\n"
    "  jz 1f\n"
    "  call descend\n"
    "  jmp 2f\n"
    "1:call at_bottom\n"
    "2:pop %rbx\n"
    "  .cfi_def_cfa rsp, 8\n"
    "  ret\n"
    "  .cfi_endproc\n"
    ".size descend, . - descend\n");
#else
__asm__(
    ".text\n"
    ".type descend, %function\n"
    "descend:\n"
    "  .cfi_startproc\n"
    "  stp x19, x30, [sp, -16]!\n"
    "  .cfi_def_cfa_offset 16\n"
    "  .cfi_offset x19, -16\n"
    "  .cfi_offset x30, -8\n"
    "  mov x19, sp\n"
    "  .cfi_def_cfa_register x19\n"
    "  subs w0, w0, 1\n"
    "  b.eq 1f\n"
    "  bl descend\n"
    "  b 2f\n"
    "1:bl at_bottom\n"
    "2:ldp x19, x30, [sp], 16\n"
    "  .cfi_def_cfa sp, 0\n"
    "  .cfi_restore x30\n"
    "  ret\n"
    "  .cfi_endproc\n"
    ".size descend, . - descend\n");
#endif

int main(void) {
  descend(DEPTH);
  return ok();
}
