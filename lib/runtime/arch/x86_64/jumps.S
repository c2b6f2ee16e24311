// Transfers of control that C++ can't express. Their declarations say what each is for.
#include <sys/syscall.h>

#define SIG_SETMASK 2
#define RED_ZONE 128

// Offsets into gregs, in the order of <sys/ucontext.h>.
#define R8 0
#define R9 8
#define R10 16
#define R12 32
#define R13 40
#define R14 48
#define R15 56
#define RDI 64
#define RSI 72
#define RBP 80
#define RBX 88
#define RDX 96
#define RAX 104
#define RSP 120
#define RIP 128
#define FLAGS 136
#define GREGS_IN_CONTEXT 40

.macro FUNCTION name
  .globl \name
  .hidden \name
  .type \name, @function
\name:
  .cfi_startproc
.endm

.macro END name
  .cfi_endproc
  .size \name, . - \name
.endm

// Sets the signal mask that rsi points to. Clobbers rax, rcx, rdx, rdi, r10 and r11.
.macro SET_SIGNAL_MASK
  mov $SYS_rt_sigprocmask, %eax
  mov $SIG_SETMASK, %edi
  xor %edx, %edx
  mov $8, %r10d
  syscall
.endm

  .text

// (signal, info, context, handler, mask)
FUNCTION sampler_enter_handler
  mov %edi, %r12d
  mov %rsi, %r13
  mov %rcx, %r14
  lea -8(%rdx), %rsp  // The return address that the kernel pushed.
  mov %r8, -8(%rsp)
  lea -8(%rsp), %rsi
  SET_SIGNAL_MASK
  mov %r12d, %edi
  mov %r13, %rsi
  lea 8(%rsp), %rdx
  mov GREGS_IN_CONTEXT + RBP(%rdx), %rbp  // A handler may walk the frame pointers.
  jmp *%r14
END sampler_enter_handler

// (registers, vector_state, vector_features, mask). No features means a CPU without XSAVE.
// A signal that arrives once the mask is open reuses the alternate stack, so all that is still
// needed moves to the thread's own stack first. A system call clobbers rcx and r11 anyway.
FUNCTION sampler_restart_syscall
  .cfi_undefined rip
  fxrstor64 (%rsi)
  test %rdx, %rdx
  jz 1f
  mov %edx, %eax
  shr $32, %rdx
  xrstor64 (%rsi)
1:
  mov RSP(%rdi), %rax
  lea -RED_ZONE(%rax), %rsp
  push RIP(%rdi)
  push FLAGS(%rdi)
  push RAX(%rdi)
  push RDI(%rdi)
  push RSI(%rdi)
  push RDX(%rdi)
  push R10(%rdi)
  push %rcx
  mov R8(%rdi), %r8
  mov R9(%rdi), %r9
  mov R12(%rdi), %r12
  mov R13(%rdi), %r13
  mov R14(%rdi), %r14
  mov R15(%rdi), %r15
  mov RBP(%rdi), %rbp
  mov RBX(%rdi), %rbx
  // From here a host's handler may run and unwind: eight words and the red zone lie above.
  .cfi_def_cfa rsp, 64 + RED_ZONE
  .cfi_offset rip, -8 - RED_ZONE
  mov %rsp, %rsi
  SET_SIGNAL_MASK
.irp register, rcx, r10, rdx, rsi, rdi, rax
  pop %\register
  .cfi_adjust_cfa_offset -8
.endr
  popfq
  .cfi_adjust_cfa_offset -8
  ret $RED_ZONE
  .globl sampler_restart_syscall_end
  .hidden sampler_restart_syscall_end
sampler_restart_syscall_end:
END sampler_restart_syscall

// (flags, stack_top, thread_pointer, exit_word, function)
FUNCTION sampler_clone_thread
  mov %r8, %r9
  mov %rdx, %r8
  mov %rcx, %r10
  mov %rcx, %rdx
  mov $SYS_clone, %eax
  syscall
  test %rax, %rax
  jz 1f
  ret
1:
  .cfi_undefined rip
  xor %ebp, %ebp
  call *%r9
  ud2
END sampler_clone_thread

// Entered in place of Go's runtime.exit, on a goroutine's small stack, with the status on it.
// Of threads that exit at once, the first decides.
#define GO_EXIT_STACK_BYTES 0x10000
  .lcomm go_exit_stack, GO_EXIT_STACK_BYTES
  .lcomm go_is_exiting, 4
FUNCTION sampler_go_exit
  .cfi_undefined rip
  mov 8(%rsp), %ebx
  movq $-1, -8(%rsp)
  lea -8(%rsp), %rsi
  SET_SIGNAL_MASK
1:
  lock btsl $0, go_is_exiting(%rip)
  jnc 2f
  mov $SYS_futex, %eax
  lea go_is_exiting(%rip), %rdi
  xor %esi, %esi  // FUTEX_WAIT
  mov $1, %edx
  xor %r10d, %r10d
  syscall
  jmp 1b
2:
  lea go_exit_stack + GO_EXIT_STACK_BYTES(%rip), %rsp
  and $-16, %rsp
  mov %ebx, %edi
  call _exit@PLT
END sampler_go_exit

  .section .note.GNU-stack, "", @progbits
