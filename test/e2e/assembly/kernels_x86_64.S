/* Frames as hand-written kernels make them. Each counts rdi down; some call rsi meanwhile. */
#ifdef EMPTY_TABLES
#define TABLE(directive) directive
#else
#define TABLE(directive)
#endif
#define BEGIN(name) .globl name; .type name, @function; name: TABLE(.cfi_startproc)
#define END(name) TABLE(.cfi_endproc); .size name, . - name
#define COUNT_DOWN 9: dec %rdi; jnz 9b

        .text
BEGIN(pushes)
        push %rbx
        push %rbp
        sub $40, %rsp
        mov %rdi, %rbp
        COUNT_DOWN
        add $40, %rsp
        pop %rbp
        pop %rbx
        ret
END(pushes)

/* The word at the stack pointer is a true return address, of a call that ended long ago. */
BEGIN(under_stale_return)
        push stale_return(%rip)
        COUNT_DOWN
        pop %rax
        ret
END(under_stale_return)

BEGIN(top_in_register)
        push %rbx
        mov %rsp, %rbx
        sub $4096, %rsp
        and $-4096, %rsp
        COUNT_DOWN
        mov %rbx, %rsp
        pop %rbx
        ret
END(top_in_register)

BEGIN(top_on_stack)
        push %rbp
        mov %rsp, %rax
        and $-64, %rsp
        sub $256, %rsp
        mov %rax, 248(%rsp)
        xor %eax, %eax
        xor %ebp, %ebp
        COUNT_DOWN
        mov 248(%rsp), %rsp
        pop %rbp
        ret
END(top_on_stack)

BEGIN(jumps_into_loop)
        push %r12
        COUNT_DOWN
        lea 1f(%rip), %rax
        jmp *%rax
1:      pop %r12
        ret
END(jumps_into_loop)

BEGIN(calls_back)
        push %rbx
        mov %rsp, %rbx
        and $-256, %rsp
        call *%rsi
        mov %rbx, %rsp
        pop %rbx
        ret
END(calls_back)

/* Keeps its top in a register that only its own helper is known to leave alone. */
        .globl calls_helper
        .type calls_helper, @function
calls_helper:
        .cfi_startproc
        mov %rsp, %rax
        .cfi_def_cfa_register %rax
        sub $128, %rsp
        and $-128, %rsp
        call helper
        mov %rax, %rsp
        .cfi_def_cfa_register %rsp
        ret
        .cfi_endproc
        .size calls_helper, . - calls_helper
BEGIN(helper)
        COUNT_DOWN
        ret
END(helper)

        .section .note.GNU-stack, "", @progbits
