// See gates.h for the gates, and return_thunks.h for the thunks.
#include "runtime/arch/aarch64/macros.inc"

// A GateFrame. Its last two words are x16 and x17, which are pushed before the rest.
#define PAIR_BYTES 16
#define FRAME_BYTES 192
#define RETURN_ADDRESS 8
#define X18_AND_FLAGS 144
#define WAY_BACK_AND_PROBE 160

#define THUNK_BYTES 16
#define THUNK_AREA_BYTES 0x80000

.macro MOVE_LOW_REGISTERS operation
  \operation x0, x1, [sp, 16]
  \operation x2, x3, [sp, 32]
  \operation x4, x5, [sp, 48]
  \operation x6, x7, [sp, 64]
  \operation x8, x9, [sp, 80]
  \operation x10, x11, [sp, 96]
  \operation x12, x13, [sp, 112]
  \operation x14, x15, [sp, 128]
.endm

// Completes a GateFrame, with x17 as its way back and w16 as its probe, and passes it to `handler`.
// Leaves the result in x16, and the way back in x17.
.macro CALL_WITH_FRAME handler
  stp x29, x30, [sp, -(FRAME_BYTES - PAIR_BYTES)]!
  .cfi_def_cfa_offset FRAME_BYTES
  .cfi_rel_offset x29, 0
  .cfi_rel_offset x30, RETURN_ADDRESS
  mov x29, sp
  MOVE_LOW_REGISTERS stp
  mrs x0, nzcv
  stp x18, x0, [sp, X18_AND_FLAGS]
  stp x17, x16, [sp, WAY_BACK_AND_PROBE]
  mov x0, sp
  bl \handler
  mov x16, x0
  ldr x17, [sp, WAY_BACK_AND_PROBE]
  ldp x18, x0, [sp, X18_AND_FLAGS]
  msr nzcv, x0
  MOVE_LOW_REGISTERS ldp
  ldp x29, x30, [sp], FRAME_BYTES - PAIR_BYTES
  .cfi_def_cfa_offset PAIR_BYTES
  .cfi_restore x29
  .cfi_restore x30
.endm

// The stub has pushed x16 and x17. It pops them at x17, and the word before that is its probe.
FUNCTION sampler_entry_gate, PAIR_BYTES
  ldr w16, [x17, -4]
  CALL_WITH_FRAME sampler_on_entry
  cbnz x16, 1f
  br x17
1:
  mov x30, x16  // The thunk's description accounts for the pair from here on.
  .cfi_def_cfa_offset 0
  br x16
END sampler_entry_gate

// x30 points into the thunk, and so counts as the return address until the true one is loaded.
FUNCTION sampler_return_gate
  stp x16, x17, [sp, -PAIR_BYTES]!
  .cfi_def_cfa_offset PAIR_BYTES
  and x16, x30, -THUNK_BYTES
  add x16, x16, THUNK_AREA_BYTES
  ldr x30, [x16]
  CALL_WITH_FRAME sampler_on_return
  ldp x16, x17, [sp], PAIR_BYTES
  .cfi_def_cfa_offset 0
  ret
END sampler_return_gate

FUNCTION sampler_pop_and_jump, PAIR_BYTES
  ldp x16, x17, [sp], PAIR_BYTES
  .cfi_def_cfa_offset 0
  br x16
END sampler_pop_and_jump

.macro BEGIN_FRAME
  stp x29, x30, [sp, -16]!
  .cfi_def_cfa_offset 16
  .cfi_rel_offset x29, 0
  .cfi_rel_offset x30, 8
  mov x29, sp
  .cfi_def_cfa_register x29
.endm

.macro END_FRAME
  mov sp, x29
  ldp x29, x30, [sp], 16
  .cfi_def_cfa sp, 0
  .cfi_restore x29
  .cfi_restore x30
  ret
.endm

.macro MOVE_VECTORS operation
  add x9, sp, 16
  \operation {v0.16b-v3.16b}, [x9], 64
  \operation {v4.16b-v7.16b}, [x9], 64
  \operation {v8.16b-v11.16b}, [x9], 64
  \operation {v12.16b-v15.16b}, [x9], 64
  \operation {v16.16b-v19.16b}, [x9], 64
  \operation {v20.16b-v23.16b}, [x9], 64
  \operation {v24.16b-v27.16b}, [x9], 64
  \operation {v28.16b-v31.16b}, [x9], 64
.endm

FUNCTION sampler_call_aside
  BEGIN_FRAME
  sub x2, x2, 16 + 32 * 16
  and sp, x2, -16
  MOVE_VECTORS st1
  mrs x9, fpsr
  mrs x10, fpcr
  stp x9, x10, [sp]
  msr fpcr, xzr  // The host may have asked for floating-point traps.
  mov x9, x0
  mov x0, x1
  blr x9
  ldp x9, x10, [sp]
  msr fpsr, x9
  msr fpcr, x10
  MOVE_VECTORS ld1
  END_FRAME
END sampler_call_aside

  .arch_extension sve

// 32 vectors, above 16 predicates that take the room of 2.
.macro MOVE_SVE_REGISTERS operation
.irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  \operation p\n, [sp, \n, mul vl]
.endr
.irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
  \operation z\n, [sp, \n + 2, mul vl]
.endr
.endm

FUNCTION sampler_call_keeping_sve
  BEGIN_FRAME
  addvl sp, sp, -32
  addvl sp, sp, -2
  MOVE_SVE_REGISTERS str
  mov x9, x0
  mov x0, x1
  blr x9
  MOVE_SVE_REGISTERS ldr
  END_FRAME
END sampler_call_keeping_sve

// The thunks are written at run time. They lie in this library so that any unwinder finds their
// description: one for all. It goes by x30, which always points into the thunk, but may be signed.
#define DW_CFA_def_cfa_expression 0x0f
#define DW_CFA_val_expression 0x16
#define DW_OP_deref 0x06
#define DW_OP_and 0x1a
#define DW_OP_minus 0x1c
#define DW_OP_or 0x21
#define DW_OP_plus 0x22
#define DW_OP_plus_uconst 0x23
#define DW_OP_shl 0x24
#define DW_OP_shr 0x25
#define DW_OP_eq 0x29
#define DW_OP_lit(n) (0x30 + n)
#define LR 30
#define SP 31
#define VALUE_OF(register) (0x70 + register), 0
#define WITHOUT_SIGNATURE DW_OP_lit(16), DW_OP_shl, DW_OP_lit(16), DW_OP_shr
#define THUNK_LAST_BYTE VALUE_OF(LR), WITHOUT_SIGNATURE, DW_OP_lit(15), DW_OP_or
#define PUSHED_BYTES \
  VALUE_OF(LR), DW_OP_lit(15), DW_OP_and, DW_OP_lit(0), DW_OP_eq, DW_OP_lit(4), DW_OP_shl
#define THUNK_AREA_LESS_15 0xf1, 0xff, 0x1f  // As a ULEB128.
#define FRAME_BIAS DW_OP_lit(4)              // x86_64/gates.S says why.

  .bss
  .globl sampler_return_thunks
  .hidden sampler_return_thunks
  .p2align 16
sampler_return_thunks:
  .cfi_startproc simple
  .cfi_personality 0x1b, sampler_thunk_personality
  .cfi_escape DW_CFA_def_cfa_expression, 13, \
      VALUE_OF(SP), PUSHED_BYTES, DW_OP_plus, FRAME_BIAS, DW_OP_plus
  .cfi_escape DW_CFA_val_expression, SP, 2, FRAME_BIAS, DW_OP_minus
  .cfi_escape DW_CFA_val_expression, LR, 13, \
      THUNK_LAST_BYTE, DW_OP_plus_uconst, THUNK_AREA_LESS_15, DW_OP_deref
  .skip THUNK_AREA_BYTES
  .cfi_endproc
  .skip THUNK_AREA_BYTES  // The return addresses.
