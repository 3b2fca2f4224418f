// The functions that macros.s calls.
  .text

.macro begin_function name
  .globl \name
  .hidden \name
  .type \name, %function
  .p2align 4
\name:
  .cfi_startproc
  hint 34 // bti c, for a linker's veneer
.endm

.macro end_function name
  .cfi_endproc
  .size \name, . - \name
.endm

// Jumps to the runtime only if the shadow byte of the address in x0 is set. See common/watch/watch_interface.h.
.macro if_marked access, load, target
  begin_function \target\().if_marked
  adrp x9, smpi_leaks_mark_mask
  adrp x10, smpi_leaks_\access\()_marks
  ldr w9, [x9, :lo12:smpi_leaks_mark_mask]
  ldr x10, [x10, :lo12:smpi_leaks_\access\()_marks]
  and w9, w9, w0, lsr 3
  \load w9, [x10, x9]
  cbnz w9, 1f
  ret
1:
  b \target
  end_function \target\().if_marked
.endm

.irp size, 1, 2, 4, 8
  if_marked load, ldrb, smpi_leaks_optimised_read\size
  if_marked load, ldrb, __tsan_read\size
  if_marked store, ldrb, __tsan_write\size
.endr
  if_marked load, ldrh, __tsan_read16
  if_marked store, ldrh, __tsan_write16

// x8 holds the address of a large result.
.macro for_each_register move
  \move x0, x1, [sp, 0]
  \move x2, x3, [sp, 16]
  \move x4, x5, [sp, 32]
  \move x6, x7, [sp, 48]
  \move q0, q1, [sp, 64]
  \move q2, q3, [sp, 96]
  \move q4, q5, [sp, 128]
  \move q6, q7, [sp, 160]
  \move x0, x8, [sp, 192]
.endm

// Watched code calls this before a library function, with the function in x10 and its row in w9, and again after it
// with x10 zero. It saves the registers as a struct call_registers, and preserves arguments and results.
  begin_function smpi_leaks_library_hook
  adrp x11, smpi_leaks_mark_mask
  ldr w11, [x11, :lo12:smpi_leaks_mark_mask]
  cbnz w11, 1f
  ret
1:
  stp x29, x30, [sp, -16]!
  mov x29, sp
  .cfi_def_cfa x29, 16
  .cfi_offset x29, -16
  .cfi_offset x30, -8
  sub sp, sp, 208
  for_each_register stp
  mov w0, w9
  mov x1, x10
  mov x2, sp
  mov x3, x29 // x29 is adjacent to the caller's stack, so the encoded frame equals it
  adrp x9, smpi_leaks_on_library_call
  ldr x9, [x9, :lo12:smpi_leaks_on_library_call]
  blr x9
  for_each_register ldp
  mov sp, x29
  ldp x29, x30, [sp], 16
  .cfi_def_cfa sp, 0
  .cfi_restore x29
  .cfi_restore x30
  ret
  end_function smpi_leaks_library_hook

// smpi_leaks_check_<access><size> checks the operand at the address in x15, and preserves every register and the flags.
// A load is reported as optimized, since GCC may read the last bytes of a struct together with their neighbours.
  .set ACCESS_STORE, 1 // see common/watch/watch_interface.h
  .set ACCESS_OPTIMISED_LOAD, 2

.macro define_check access, kind, size
  begin_function smpi_leaks_check_\access\size
  stp x0, x1, [sp, -16]!
  .cfi_adjust_cfa_offset 16
  adrp x0, smpi_leaks_mark_mask
  adrp x1, smpi_leaks_\access\()_marks
  ldr w0, [x0, :lo12:smpi_leaks_mark_mask]
  ldr x1, [x1, :lo12:smpi_leaks_\access\()_marks]
  and w0, w0, w15, lsr 3
  ldrh w0, [x1, x0]
  cbz w0, 1f
  mov x0, \kind
  mov x1, \size
  b smpi_leaks_report_operand
1:
  ldp x0, x1, [sp], 16
  .cfi_adjust_cfa_offset -16
  ret
  end_function smpi_leaks_check_\access\size
.endm

.irp size, 1, 2, 4, 8
  define_check load, ACCESS_OPTIMISED_LOAD, \size
  define_check store, ACCESS_STORE, \size
.endr

.macro transfer_pair move, class, first, second, size
  \move \class\first, \class\second, [sp, .Loffset]
  .set .Loffset, .Loffset + 2 * \size
.endm

.macro transfer_registers move
  .set .Loffset, 0
  .irp pair, "2,3", "4,5", "6,7", "8,9", "10,11", "12,13", "14,15", "16,17", "18,19", "20,21"
    transfer_pair \move, x, \pair, 8
  .endr
  .irp pair, "0,1", "2,3", "4,5", "6,7", "8,9", "10,11", "12,13", "14,15"
    transfer_pair \move, q, \pair, 16
  .endr
  .irp pair, "16,17", "18,19", "20,21", "22,23", "24,25", "26,27", "28,29", "30,31"
    transfer_pair \move, q, \pair, 16
  .endr
.endm

// Calls the module with the kind in x0 and the size in x1. The program's x0 and x1 are on top of the stack.
  begin_function smpi_leaks_report_operand
  .cfi_def_cfa_offset 16
  sub sp, sp, 672
  .cfi_def_cfa_offset 688
  transfer_registers stp
  // The frame record replaces x0 and x1 there, since the module expects it next to the caller's stack.
  add x2, sp, 672
  ldp x19, x20, [x2]
  stp x29, x30, [x2]
  .cfi_offset x19, -552
  .cfi_offset x20, -544
  .cfi_offset x29, -16
  .cfi_offset x30, -8
  mov x29, x2
  mrs x21, nzcv
  .cfi_offset x21, -536
  mov x2, x0
  mov x0, x15
  mov x3, x29
  adrp x9, smpi_leaks_on_access
  ldr x9, [x9, :lo12:smpi_leaks_on_access]
  blr x9
  msr nzcv, x21
  mov x0, x19
  mov x1, x20
  transfer_registers ldp
  add sp, sp, 672
  .cfi_def_cfa_offset 16
  ldp x29, x30, [sp], 16
  .cfi_def_cfa_offset 0
  .cfi_restore x29
  .cfi_restore x30
  ret
  end_function smpi_leaks_report_operand

  .section .note.GNU-stack, "", %progbits

// Declares that this code has landing pads. One object without the note would disable BTI for the whole program.
  .section .note.gnu.property, "a"
  .p2align 3
  .word 4, 16, 5 // the sizes of the name and of the property; NT_GNU_PROPERTY_TYPE_0
  .asciz "GNU"
  .word 0xc0000000, 4, 1, 0 // GNU_PROPERTY_AARCH64_FEATURE_1_AND, its size, BTI, padding
