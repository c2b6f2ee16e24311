// See gates.h for the gates, and return_thunks.h for the thunks.

.macro function name
  .globl \name
  .hidden \name
  .type \name, @function
  .p2align 4
\name:
  .cfi_startproc
.endm

.macro end_function name
  .cfi_endproc
  .size \name, . - \name
.endm

.macro move_stack bytes
  lea \bytes(%rsp), %rsp
  .cfi_adjust_cfa_offset -(\bytes)
.endm

// Completes a GateFrame of which rax, probe and resume are there, and passes it to `handler`.
.macro call_with_frame handler
  .irp register, rcx, rdx, rsi, rdi, r8, r9, r10, r11, rbp
  push %\register
  .cfi_adjust_cfa_offset 8
  .endr
  .cfi_rel_offset %rbp, 0
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  mov %rsp, %rdi
  and $-16, %rsp
  call \handler
  mov %rbp, %rsp
  .cfi_def_cfa_register %rsp
  .irp register, rbp, r11, r10, r9, r8, rdi, rsi, rdx, rcx
  pop %\register
  .cfi_adjust_cfa_offset -8
  .endr
  .cfi_restore %rbp
.endm

  .text

// The stub left rax at -8(%rsp), the probe at -16(%rsp), and the address to resume at in rax.
// Signal handlers spare the 128 bytes below the stack pointer.
function sampler_entry_gate
  move_stack -24
  mov %rax, (%rsp)
  call_with_frame sampler_on_entry
  test %rax, %rax
  mov %rax, 8(%rsp)
  mov 16(%rsp), %rax
  jz 1f
  .cfi_remember_state
  move_stack 32  // Drops the return address too; the thunk's call puts its own there.
  jmp *-24(%rsp)
  .cfi_restore_state
1:
  move_stack 24
  jmp *-24(%rsp)
end_function sampler_entry_gate

// The thunk has put the original return address back.
function sampler_return_gate
  move_stack -24
  mov %rax, 16(%rsp)
  call_with_frame sampler_on_return
  mov 16(%rsp), %rax
  move_stack 24
  ret
end_function sampler_return_gate

#define STATE_BYTES 4096
#define STATE_HEADER 512
#define STATE_PARTS 0x800e7  // x87, SSE, AVX, AVX-512 and APX.

function sampler_call_aside
  push %rbp
  .cfi_adjust_cfa_offset 8
  .cfi_rel_offset %rbp, 0
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  lea -STATE_BYTES(%rdx), %rsp
  and $-64, %rsp
  mov %rdi, %rcx
  mov %rsi, %rdi
  mov $STATE_PARTS, %eax
  xor %edx, %edx
  .irp offset, 0, 8, 16, 24, 32, 40, 48, 56
  mov %rdx, STATE_HEADER + \offset(%rsp)
  .endr
  fxsave64 (%rsp)
  cmpb $0, sampler_has_xsave(%rip)
  je 1f
  xsave64 (%rsp)
1:
  ldmxcsr .Ldefault_mxcsr(%rip)  // The host may have asked for floating-point traps.
  call *%rcx
  fxrstor64 (%rsp)
  cmpb $0, sampler_has_xsave(%rip)
  je 2f
  mov $STATE_PARTS, %eax
  xor %edx, %edx
  xrstor64 (%rsp)
2:
  leave
  .cfi_def_cfa %rsp, 8
  .cfi_restore %rbp
  ret
end_function sampler_call_aside

  .section .rodata
  .p2align 2
.Ldefault_mxcsr:
  .long 0x1f80

// The thunks are written at run time. They lie in this library so that any unwinder finds their
// description: one for all, since each thunk is 16 bytes long and has its return address at the
// same distance.
#define THUNK_AREA_BYTES 0x80000
#define DW_CFA_def_cfa_expression 0x0f
#define DW_CFA_val_expression 0x16
#define DW_OP_deref 0x06
#define DW_OP_and 0x1a
#define DW_OP_minus 0x1c
#define DW_OP_or 0x21
#define DW_OP_plus 0x22
#define DW_OP_plus_uconst 0x23
#define DW_OP_shl 0x24
#define DW_OP_ge 0x2a
#define DW_OP_lit(n) (0x30 + n)
#define RSP 7
#define RIP 16
#define VALUE_OF(register) (0x70 + register), 0
#define THUNK_LAST_BYTE VALUE_OF(RIP), DW_OP_lit(15), DW_OP_or
#define PUSHED_BYTES \
  VALUE_OF(RIP), DW_OP_lit(15), DW_OP_and, DW_OP_lit(10), DW_OP_ge, DW_OP_lit(3), DW_OP_shl
#define THUNK_AREA_LESS_15 0xf1, 0xff, 0x1f  // As a ULEB128.

// A thunk's frame takes no stack. libgcc tells frames apart by their address, and aborts when it
// takes the thunk for the frame that catches. So the frame address is off by less than any frame,
// and the true stack pointer is described beside it.
#define FRAME_BIAS DW_OP_lit(4)

  .bss
  .globl sampler_return_thunks
  .hidden sampler_return_thunks
  .p2align 12
sampler_return_thunks:
  .cfi_startproc simple
  .cfi_personality 0x1b, sampler_thunk_personality
  .cfi_escape DW_CFA_def_cfa_expression, 13, \
      VALUE_OF(RSP), PUSHED_BYTES, DW_OP_plus, FRAME_BIAS, DW_OP_plus
  .cfi_escape DW_CFA_val_expression, RSP, 2, FRAME_BIAS, DW_OP_minus
  .cfi_escape DW_CFA_val_expression, RIP, 9, \
      THUNK_LAST_BYTE, DW_OP_plus_uconst, THUNK_AREA_LESS_15, DW_OP_deref
  .skip THUNK_AREA_BYTES
  .cfi_endproc
  .skip THUNK_AREA_BYTES  // The return addresses.

  .section .note.GNU-stack, "", @progbits
