/* Work inside a library's _init, which has no unwind table. */
        .section .init, "ax", @progbits
        mov $400000000, %ecx
1:      dec %rcx
        jnz 1b
        .section .note.GNU-stack, "", @progbits
