// Functions with neither sizes nor unwind tables. Each spins for as long as its argument says.
#if defined(__x86_64__)
#define COUNT_DOWN_FROM(label) dec %rdi; jnz label
#define JUMP jmp
#else
#define COUNT_DOWN_FROM(label) subs x0, x0, 1; b.ne label
#define JUMP b
#endif

  .text
  .globl first_kernel, second_kernel
first_kernel:
  nop
"first_kernel.loop":
  COUNT_DOWN_FROM("first_kernel.loop")
  ret

second_kernel:
  JUMP private_kernel

private_kernel:
  COUNT_DOWN_FROM(private_kernel)
  ret

  .section .note.GNU-stack, "", @progbits
