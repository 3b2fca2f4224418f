# The functions that macros.s calls.

# Watched code calls this before a library function, with the function in r10 and its row in r11, and again after it
# with r10 zero. It saves the registers as a struct call_registers, and preserves arguments and results.
  .text
  .globl smpi_leaks_library_hook
  .hidden smpi_leaks_library_hook
  .type smpi_leaks_library_hook, @function
smpi_leaks_library_hook:
  .cfi_startproc
  cmpl $0, smpi_leaks_mark_mask(%rip)
  jne 1f
  ret
1:
  pushq %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  movq %rsp, %rbp
  .cfi_def_cfa_register %rbp
  subq $192, %rsp
  andq $-16, %rsp

.macro for_each_register move
  .set .Loffset, 0
  .irp register, rdi, rsi, rdx, rcx, r8, r9
    \move movq, \register
    .set .Loffset, .Loffset + 8
  .endr
  .irp register, xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7
    \move movaps, \register
    .set .Loffset, .Loffset + 16
  .endr
  \move movq, rax
.endm
.macro save instruction, register
  \instruction %\register, .Loffset(%rsp)
.endm
.macro restore instruction, register
  \instruction .Loffset(%rsp), %\register
.endm

  for_each_register save
  movl %r11d, %edi
  movq %r10, %rsi
  movq %rsp, %rdx
  movq %rbp, %rcx
  call *smpi_leaks_on_library_call(%rip)
  for_each_register restore
  leave
  .cfi_def_cfa %rsp, 8
  ret
  .cfi_endproc
  .size smpi_leaks_library_hook, . - smpi_leaks_library_hook

# smpi_leaks_check_<access><size> checks the operand at the address in r11, and preserves every register and the flags.
# A load is reported as optimized, since GCC may read the last bytes of a struct together with their neighbours.
  .set ACCESS_STORE, 1 # see common/watch/watch_interface.h
  .set ACCESS_OPTIMISED_LOAD, 2

.macro push_register register
  pushq %\register
  .cfi_adjust_cfa_offset 8
.endm

.macro pop_register register
  popq %\register
  .cfi_adjust_cfa_offset -8
.endm

.macro define_check access, kind, size
  .globl smpi_leaks_check_\access\size
  .hidden smpi_leaks_check_\access\size
  .type smpi_leaks_check_\access\size, @function
  .p2align 4
smpi_leaks_check_\access\size:
  .cfi_startproc
  push_register rbp
  .cfi_offset %rbp, -16
  push_register rax
  seto %al
  lahf
  push_register rax
  movl %r11d, %eax
  shrl $3, %eax
  andl smpi_leaks_mark_mask(%rip), %eax
  addq smpi_leaks_\access\()_marks(%rip), %rax
  cmpw $0, (%rax)
  je 1f
  leaq 16(%rsp), %rbp
  movl $\kind << 8 | \size, %eax
  call smpi_leaks_report_operand
1:
  pop_register rax
  addb $127, %al # sets the overflow flag if seto had stored 1
  sahf
  pop_register rax
  pop_register rbp
  .cfi_restore %rbp
  ret
  .cfi_endproc
  .size smpi_leaks_check_\access\size, . - smpi_leaks_check_\access\size
.endm

.irp size, 1, 2, 4, 8
  define_check load, ACCESS_OPTIMISED_LOAD, \size
  define_check store, ACCESS_STORE, \size
.endr

  .set XSAVE_COMPONENTS, 0xe7 # x87, SSE, AVX and AVX-512
  .set XSAVE_SIZE, 2688
  .set XSAVE_HEADER, 512

.macro transfer_vector_state instruction
  movl $XSAVE_COMPONENTS, %eax
  xorl %edx, %edx
  \instruction (%rsp)
.endm

# Calls the module with the address in r11, the size in al, the kind in ah, and the frame in rbp.
  .type smpi_leaks_report_operand, @function
smpi_leaks_report_operand:
  .cfi_startproc
  push_register rbx
  .cfi_offset %rbx, -16
  .irp register, rcx, rdx, rsi, rdi, r8, r9, r10, r11
    push_register \register
  .endr
  movq %rsp, %rbx
  .cfi_def_cfa_register %rbx
  subq $XSAVE_SIZE, %rsp
  andq $-64, %rsp
  .irp offset, 0, 8, 16, 24, 32, 40, 48, 56
    movq $0, XSAVE_HEADER + \offset(%rsp)
  .endr
  movzbl %al, %esi
  movzbl %ah, %ecx
  transfer_vector_state xsave
  movq %r11, %rdi
  movl %ecx, %edx
  movq %rbp, %rcx
  call *smpi_leaks_on_access(%rip)
  transfer_vector_state xrstor
  movq %rbx, %rsp
  .cfi_def_cfa_register %rsp
  .irp register, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rbx
    pop_register \register
  .endr
  .cfi_restore %rbx
  ret
  .cfi_endproc
  .size smpi_leaks_report_operand, . - smpi_leaks_report_operand

  .section .note.GNU-stack, "", @progbits
