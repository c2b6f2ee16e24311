/* Work inside a library's _init, which has no unwind table. */
        .section .init, "ax", @progbits
#if defined(__x86_64__)
        mov $400000000, %ecx
1:      dec %rcx
        jnz 1b
#else
        mov x9, 0x18000000
1:      subs x9, x9, 1
        b.ne 1b
#endif
        .section .note.GNU-stack, "", @progbits
