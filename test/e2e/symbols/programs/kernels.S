// Functions with neither sizes nor unwind tables. Each spins for as long as its argument says.
  .text
  .globl first_kernel, second_kernel
first_kernel:
  nop
"first_kernel.loop":
  dec %rdi
  jnz "first_kernel.loop"
  ret

second_kernel:
  jmp private_kernel

private_kernel:
  dec %rdi
  jnz private_kernel
  ret

  .section .note.GNU-stack, "", @progbits
