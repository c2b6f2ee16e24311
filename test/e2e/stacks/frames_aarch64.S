/* One frame of each size up to 2 KiB, with the return address at either end or in the middle. */
.text
.macro sized_frame bytes, place
  .cfi_startproc
  sub sp, sp, \bytes
  .cfi_adjust_cfa_offset \bytes
  str x30, [sp, \place]
  .cfi_rel_offset x30, \place
  bl 1f
  ldr x30, [sp, \place]
  .cfi_restore x30
  add sp, sp, \bytes
  .cfi_adjust_cfa_offset -\bytes
  ret
  .cfi_endproc
1:
.endm
.globl every_frame_size
.type every_frame_size, %function
every_frame_size:
.set size, 16
.rept 8
  sized_frame size, 0
  sized_frame (size + 16), size
  sized_frame (size + 32), 8
  sized_frame (size * 2), size
  .set size, size + 240
.endr
  .cfi_startproc
  br x0
  .cfi_endproc
.size every_frame_size, . - every_frame_size

.globl based_on_register
.type based_on_register, %function
based_on_register:
  .cfi_startproc
  stp x19, x30, [sp, -16]!
  .cfi_adjust_cfa_offset 16
  .cfi_offset x19, -16
  .cfi_offset x30, -8
  mov x19, sp
  .cfi_def_cfa_register x19
  and sp, x19, -64
  blr x0
  mov sp, x19
  ldp x19, x30, [sp], 16
  .cfi_def_cfa sp, 0
  .cfi_restore x30
  ret
  .cfi_endproc
.size based_on_register, . - based_on_register

/* No table, and garbage in the frame pointer. */
.globl without_table
.type without_table, %function
without_table:
  stp x29, x30, [sp, -16]!
  mov x29, 12345
  blr x0
  ldp x29, x30, [sp], 16
  ret
.size without_table, . - without_table

/* Nor do its instructions tell the size of its frame: nothing can find its caller. */
.globl opaque
.type opaque, %function
opaque:
  stp x29, x30, [sp, -16]!
  mov x29, 32
  sub sp, sp, x29
  blr x0
  add sp, sp, x29
  ldp x29, x30, [sp], 16
  ret
.size opaque, . - opaque

.section .note.GNU-stack, "", %progbits
