// Functions whose first instructions are hard to patch. Each takes a long and returns one. This is
// a library of its own, so that the CPU enforces its landing pads.
  .section .note.GNU-stack, "", %progbits
  .section .note.gnu.property, "a"
  .p2align 3
  .long 4, 16, 5
  .asciz "GNU"
  .long 0xc0000000, 4, 3, 0  // BTI and PAC.
  .text

.macro END name
  .cfi_endproc
  .size \name, . - \name
.endm

.macro function name
  .globl \name
  .protected \name
  .type \name, %function
\name:
  .cfi_startproc
.endm

#define BTI_C hint 34

function shape_landing_pad
  BTI_C
  add x0, x0, 1
  ret
END shape_landing_pad

.macro signing_function name, sign, authenticate
function \name
  hint \sign
  .cfi_window_save
  stp x29, x30, [sp, -16]!
  .cfi_def_cfa_offset 16
  .cfi_offset x30, -8
  bl unprobed_identity
  ldp x29, x30, [sp], 16
  .cfi_def_cfa_offset 0
  .cfi_restore x30
  hint \authenticate
  .cfi_window_save
  ret
END \name
.endm
signing_function shape_key_a, 25, 29
signing_function shape_key_b, 27, 31

function shape_loop_at_entry
  BTI_C
1:
  subs x0, x0, 1
  b.gt 1b
  add x0, x0, 7
  ret
END shape_loop_at_entry

function shape_page_address
  BTI_C
  adrp x0, seven
  ldr x0, [x0, :lo12:seven]
  ret
END shape_page_address

function shape_near_address
  BTI_C
  adr x0, 1f
  ldr x0, [x0]
  ret
  .p2align 3
1:
  .quad 7
END shape_near_address

function shape_literal
  BTI_C
  ldrsw x0, 1f
  ret
1:
  .long -7
END shape_literal

function shape_test_of_zero
  BTI_C
  cbz x0, 1f
  mov x0, 7
1:
  ret
END shape_test_of_zero

function shape_test_of_bit
  BTI_C
  tbnz x0, 0, 1f
  ret
1:
  mov x0, 7
  ret
END shape_test_of_bit

function shape_tail_call
  BTI_C
  b unprobed_identity
END shape_tail_call

function shape_bare_return
  ret
END shape_bare_return

function refused_loop_with_call
  BTI_C
1:
  str x30, [sp, -16]!
  bl unprobed_identity
  ldr x30, [sp], 16
  subs x0, x0, 1
  b.gt 1b
  mov x0, 1
  ret
END refused_loop_with_call

// No landing pad: the CPU must refuse a call through a pointer.
function unprobed_identity
  ret
END unprobed_identity

.macro for_each_scratch_register instruction:vararg
.irp n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18
  \instruction \n
.endr
.endm
.macro fill n
  mov x\n, x0
  .if \n < 8 || \n > 15  // A caller keeps the halves of the others.
  dup v\n\().2d, x0
  .endif
.endm
.macro compare n
  cmp x\n, x0
  b.ne 1f
  .if \n < 8 || \n > 15
  mov x\n, v\n\().d[1]
  .endif
  cmp x\n, x0
  b.ne 1f
.endm

// These rely on shape_bare_return to leave all registers alone, as GCC's -fipa-ra does, and return 0
// if it did.
function unprobed_check_registers
  BTI_C
  str x30, [sp, -16]!
  .cfi_def_cfa_offset 16
  .cfi_offset x30, -16
  for_each_scratch_register fill
  bl shape_bare_return
  for_each_scratch_register compare
  mov x0, 0
1:
  ldr x30, [sp], 16
  ret
END unprobed_check_registers

  .arch_extension sve
function unprobed_check_sve
  BTI_C
  str x30, [sp, -16]!
  .cfi_def_cfa_offset 16
  .cfi_offset x30, -16
  ptrue p1.d
  dup z1.d, x0
  bl shape_bare_return
  dup z2.d, x0
  cmpeq p2.d, p1/z, z1.d, z2.d
  cntp x0, p1, p2.d
  decd x0
  ldr x30, [sp], 16
  ret
END unprobed_check_sve

  .section .rodata
  .p2align 3
seven:
  .quad 7
