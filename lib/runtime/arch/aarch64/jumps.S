// Transfers of control that C++ can't express. Their declarations say what each is for.
#include <sys/syscall.h>

#include "runtime/arch/aarch64/macros.inc"

#define SIG_SETMASK 2

// Offsets from the first register in an mcontext_t, and into an fpsimd_context.
#define X(n) ((n) * 8)
#define SP X(31)
#define PC X(32)
#define FLAGS X(33)
#define FPSR 8
#define FPCR 12
#define VECTORS 16

// Sets the signal mask that x1 points to. Clobbers x0, x2, x3 and x8.
.macro SET_SIGNAL_MASK
  mov x0, SIG_SETMASK
  mov x2, 0
  mov x3, 8
  mov x8, SYS_rt_sigprocmask
  svc 0
.endm

// (signal, info, context, handler, mask, restorer, frame_record)
FUNCTION sampler_enter_handler
  mov w9, w0
  mov x10, x2
  mov x16, x3
  mov x30, x5
  mov x29, x6
  sub sp, x1, 16  // The frame begins with the siginfo_t.
  .cfi_def_cfa_offset 16
  str x4, [sp]
  mov x1, sp
  SET_SIGNAL_MASK
  add sp, sp, 16
  .cfi_def_cfa_offset 0
  mov w0, w9
  mov x1, sp
  mov x2, x10
  br x16
END sampler_enter_handler

// (registers, vector_state, mask)
// A signal that arrives once the mask is open reuses the alternate stack, so all that is still
// needed moves to the thread's own stack first. x0 ends up as the address that this goes on at.
FUNCTION sampler_restart_syscall
  .cfi_return_column x8
  .cfi_signal_frame
  .cfi_undefined x8
  ldr w3, [x1, FPSR]
  msr fpsr, x3
  ldr w3, [x1, FPCR]
  msr fpcr, x3
  add x1, x1, VECTORS
  ld1 {v0.16b-v3.16b}, [x1], 64
  ld1 {v4.16b-v7.16b}, [x1], 64
  ld1 {v8.16b-v11.16b}, [x1], 64
  ld1 {v12.16b-v15.16b}, [x1], 64
  ld1 {v16.16b-v19.16b}, [x1], 64
  ld1 {v20.16b-v23.16b}, [x1], 64
  ld1 {v24.16b-v27.16b}, [x1], 64
  ld1 {v28.16b-v31.16b}, [x1], 64
  ldr x3, [x0, FLAGS]
  msr nzcv, x3
  ldr x3, [x0, SP]
  sub sp, x3, 48
  ldr x3, [x0, PC]
  stp x2, x3, [sp]
  ldp x1, x2, [x0, X(1)]
  stp x1, x2, [sp, 16]
  ldr x3, [x0, X(3)]
  ldr x8, [x0, X(8)]
  stp x3, x8, [sp, 32]
.irp n, 4, 5, 6, 7, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30
  ldr x\n, [x0, X(\n)]
.endr
  // From here a host's handler may run and unwind.
  .cfi_def_cfa sp, 48
  .cfi_offset x8, -40
  mov x1, sp
  SET_SIGNAL_MASK
  ldp x1, x2, [sp, 16]
  ldp x3, x8, [sp, 32]
  ldr x0, [sp, 8]
  add sp, sp, 48
  .cfi_def_cfa_offset 0
  .cfi_register x8, x0
  ret x0  // Unlike a jump, this needs no landing pad.
  .globl sampler_restart_syscall_end
  .hidden sampler_restart_syscall_end
sampler_restart_syscall_end:
END sampler_restart_syscall

// (flags, stack_top, thread_pointer, exit_word, function)
FUNCTION sampler_clone_thread
  mov x9, x4
  mov x4, x3
  mov x3, x2
  mov x2, x4
  mov x8, SYS_clone
  svc 0
  cbz x0, 1f
  ret
1:
  .cfi_undefined x30
  mov x29, 0
  blr x9
  udf 0
END sampler_clone_thread

// Entered in place of Go's runtime.exit, on a goroutine's small stack, with the status on it.
// Of threads that exit at once, the first decides.
#define GO_EXIT_STACK_BYTES 0x10000
  .local go_exit_stack, go_is_exiting
  .comm go_exit_stack, GO_EXIT_STACK_BYTES, 16
  .comm go_is_exiting, 4, 4
FUNCTION sampler_go_exit
  .cfi_undefined x30
  ldr w19, [sp, 8]
  mov x0, -1
  str x0, [sp, -16]!
  mov x1, sp
  SET_SIGNAL_MASK
1:
  LOAD_ADDRESS x0, go_is_exiting
  mov w2, 1
  ldaxr w1, [x0]
  cbnz w1, 2f
  stxr w1, w2, [x0]
  cbnz w1, 1b
  LOAD_ADDRESS x0, go_exit_stack + GO_EXIT_STACK_BYTES
  mov sp, x0
  mov w0, w19
  bl _exit
2:
  mov x1, 0  // FUTEX_WAIT
  mov x3, 0
  mov x8, SYS_futex
  svc 0
  b 1b
END sampler_go_exit
