/* Frames as hand-written kernels make them. Each counts x0 down; some call x1 meanwhile. */
#ifdef EMPTY_TABLES
#define TABLE(directive) directive
#else
#define TABLE(directive)
#endif
#define BEGIN(name) .globl name; .type name, %function; name: TABLE(.cfi_startproc)
#define END(name) TABLE(.cfi_endproc); .size name, . - name
#define COUNT_DOWN 9: subs x0, x0, 1; b.ne 9b

        .text
BEGIN(pushes)
        stp x29, x30, [sp, -32]!
        stp d8, d9, [sp, 16]
        sub sp, sp, 48
        mov x29, x0
        mov x30, x0
        COUNT_DOWN
        add sp, sp, 48
        ldp d8, d9, [sp, 16]
        ldp x29, x30, [sp], 32
        ret
END(pushes)

/* The link register holds a true return address, of a call that ended long ago. */
BEGIN(under_stale_return)
        str x30, [sp, -16]!
        adrp x30, stale_return
        ldr x30, [x30, :lo12:stale_return]
        COUNT_DOWN
        ldr x30, [sp], 16
        ret
END(under_stale_return)

BEGIN(top_in_register)
        stp x19, x30, [sp, -16]!
        mov x19, sp
        sub x9, sp, 4096
        and sp, x9, -4096
        COUNT_DOWN
        mov sp, x19
        ldp x19, x30, [sp], 16
        ret
END(top_in_register)

BEGIN(top_on_stack)
        stp x29, x30, [sp, -16]!
        mov x9, sp
        and sp, x9, -64
        sub sp, sp, 256
        str x9, [sp, 248]
        mov x9, 0
        mov x29, 0
        COUNT_DOWN
        ldr x9, [sp, 248]
        mov sp, x9
        ldp x29, x30, [sp], 16
        ret
END(top_on_stack)

BEGIN(jumps_into_loop)
        str x19, [sp, -16]!
        COUNT_DOWN
        adr x9, 1f
        br x9
1:      ldr x19, [sp], 16
        ret
END(jumps_into_loop)

BEGIN(calls_back)
        stp x19, x30, [sp, -16]!
        mov x19, sp
        and sp, x19, -256
        blr x1
        mov sp, x19
        ldp x19, x30, [sp], 16
        ret
END(calls_back)

/* Keeps its top in a register that only its own helper is known to leave alone. */
        .globl calls_helper
        .type calls_helper, %function
calls_helper:
        .cfi_startproc
        str x30, [sp, -16]!
        .cfi_def_cfa_offset 16
        .cfi_offset x30, -16
        mov x9, sp
        .cfi_def_cfa_register x9
        and sp, x9, -128
        bl helper
        mov sp, x9
        .cfi_def_cfa_register sp
        ldr x30, [sp], 16
        .cfi_def_cfa_offset 0
        .cfi_restore x30
        ret
        .cfi_endproc
        .size calls_helper, . - calls_helper
BEGIN(helper)
        COUNT_DOWN
        ret
END(helper)

        .section .note.GNU-stack, "", %progbits
