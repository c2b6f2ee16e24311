// Functions whose first bytes are hard to patch. Each takes a long and returns one.

.macro function name
  .globl \name
  .type \name, @function
\name:
  .cfi_startproc
.endm

.macro end name
  .cfi_endproc
  .size \name, . - \name
.endm

// Code that is no padding, and puts any padding out of a short jump's reach.
.macro solid_code name
function \name
  .fill 160, 1, 0xf8  // clc
  ret
end \name
.endm

  .text
  .p2align 4
function shape_four_bytes_padded
  lea 1(%rdi), %eax
  ret
end shape_four_bytes_padded

  .p2align 4
function shape_branch_into_entry
  xor %eax, %eax
1:
  add %rdi, %rax
  dec %rdi
  jnz 1b
  ret
end shape_branch_into_entry

  .p2align 4
function shape_entered_from_afar
  mov %rdi, %rax
.Lshared_tail:
  add $1, %rax
  ret
end shape_entered_from_afar

  .p2align 4
function shape_loop_at_entry
  dec %rdi
  jg shape_loop_at_entry
  lea 7(%rdi), %rax
  ret
end shape_loop_at_entry

  .p2align 4
function shape_relative_operand
  mov seven(%rip), %rax
  ret
end shape_relative_operand

  .p2align 4
function shape_conditional_jump
  test %edi, %edi
  jnz 1f
  xor %eax, %eax
  ret
1:
  mov $7, %eax
  ret
end shape_conditional_jump

  .p2align 4
function shape_call
  push %rax
  .cfi_adjust_cfa_offset 8
  call unprobed_identity
  pop %rcx
  .cfi_adjust_cfa_offset -8
  ret
end shape_call

  .p2align 4
function shape_indirect_call
  push %rax
  .cfi_adjust_cfa_offset 8
  call *identity_pointer(%rip)
  pop %rcx
  .cfi_adjust_cfa_offset -8
  ret
end shape_indirect_call

// Only its jump table leads back to the fourth byte.
  .p2align 4
function shape_table_into_entry
  mov %rdi, %rax
.Lagain:
  dec %rax
  lea cases(%rip), %rdx
  xor %ecx, %ecx
  test %rax, %rax
  setg %cl
  movslq (%rdx,%rcx,4), %rcx
  add %rdx, %rcx
  jmp *%rcx
.Ldone:
  ret
end shape_table_into_entry

  .p2align 4
function refused_loop_with_call
  call unprobed_identity
  dec %rdi
  jg refused_loop_with_call
  ret
end refused_loop_with_call

solid_code unprobed_before
function shape_four_bytes_packed
  lea 1(%rdi), %eax
  ret
end shape_four_bytes_packed
function shape_packed_neighbour
  lea 2(%rdi), %eax
  ret
end shape_packed_neighbour
solid_code unprobed_after

function unprobed_identity
  mov %rdi, %rax
  ret
end unprobed_identity

function unprobed_jump_from_afar
  lea 10(%rdi), %rax
  jmp .Lshared_tail
end unprobed_jump_from_afar

// Relies on shape_relative_operand to leave all but rax alone, as GCC's -fipa-ra does. Returns 0 if
// it did.
function unprobed_check_registers
  .irp register, rcx, rdx, rsi, r8, r9, r10, r11
  mov %rdi, %\register
  .endr
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  movq %rdi, %xmm\number
  .endr
  call shape_relative_operand
  .irp register, rcx, rdx, rsi, r8, r9, r10, r11
  cmp %rdi, %\register
  jne 1f
  .endr
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  movq %xmm\number, %rax
  cmp %rdi, %rax
  jne 1f
  .endr
  xor %eax, %eax
  ret
1:
  mov $1, %eax
  ret
end unprobed_check_registers

  .section .rodata
  .p2align 3
seven:
  .quad 7
cases:
  .long .Ldone - cases, .Lagain - cases, 0

  .data
  .p2align 3
identity_pointer:
  .quad unprobed_identity

  .section .note.GNU-stack, "", @progbits
