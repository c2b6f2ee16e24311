/* One frame of each size up to 512 bytes. */
.text
.macro sized_frame bytes
  .cfi_startproc
  sub $\bytes, %rsp
  .cfi_adjust_cfa_offset \bytes
  call 1f
  add $\bytes, %rsp
  .cfi_adjust_cfa_offset -\bytes
  ret
  .cfi_endproc
1:
.endm
.globl every_frame_size
.type every_frame_size, @function
every_frame_size:
.set size, 8
.rept 32
  sized_frame size
  .set size, size + 16
.endr
  .cfi_startproc
  jmp *%rdi
  .cfi_endproc
.size every_frame_size, . - every_frame_size

/* As the loader's lazy binding does, it keeps its frame in rbx. */
.globl based_on_register
.type based_on_register, @function
based_on_register:
  .cfi_startproc
  push %rbx
  .cfi_adjust_cfa_offset 8
  .cfi_offset rbx, -16
  mov %rsp, %rbx
  .cfi_def_cfa_register rbx
  and $-64, %rsp
  call *%rdi
  mov %rbx, %rsp
  pop %rbx
  .cfi_def_cfa rsp, 8
  ret
  .cfi_endproc
.size based_on_register, . - based_on_register

/* No table, and garbage in rbp. */
.globl without_table
.type without_table, @function
without_table:
  push %rbp
  mov $12345, %ebp
  call *%rdi
  pop %rbp
  ret
.size without_table, . - without_table
/* Nor do its instructions tell the size of its frame: nothing can find its caller. */
.globl opaque
.type opaque, @function
opaque:
  push %rbp
  mov $32, %ebp
  sub %rbp, %rsp
  call *%rdi
  add %rbp, %rsp
  pop %rbp
  ret
.size opaque, . - opaque

.section .note.GNU-stack, "", @progbits
