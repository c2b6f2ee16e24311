// For the assembly of this CPU. Each function is a landing pad, so the library may be guarded.

.macro FUNCTION name, pushed_bytes=0
  .globl \name
  .hidden \name
  .type \name, %function
  .p2align 4
\name:
  .cfi_startproc
  .cfi_def_cfa_offset \pushed_bytes
  hint 34  // bti c
.endm

.macro END name
  .cfi_endproc
  .size \name, . - \name
.endm

.macro LOAD_ADDRESS register, symbol
  adrp \register, \symbol
  add \register, \register, :lo12:\symbol
.endm

  .section .note.GNU-stack, "", %progbits

  .section .note.gnu.property, "a"
  .p2align 3
  .long 4, 16, 5  // The sizes of the name and the contents, and NT_GNU_PROPERTY_TYPE_0.
  .asciz "GNU"
  .long 0xc0000000, 4, 3, 0  // GNU_PROPERTY_AARCH64_FEATURE_1_AND: BTI and PAC.

  .text
