// The build inserts this file into ../macros.s, which describes these macros.
.macro smpi_leaks_number_calls symbol, number
  .set ".Lsmpi_leaks \symbol", \number
.endm

// GCC has already computed the branch distances, so the test is not inlined. See hooks.s.
.macro smpi_leaks_call_if_marked access, marks, target
  bl \target\().if_marked
.endm

.macro smpi_leaks_library_call symbol, when
  mov w9, .Lsmpi_leaks_row_\symbol
  adrp x10, :got:\symbol
  ldr x10, [x10, :got_lo12:\symbol]
  bl smpi_leaks_library_hook
  bl \symbol
  .ifc \when,AFTER
    mov w9, .Lsmpi_leaks_row_\symbol
    mov x10, 0
    bl smpi_leaks_library_hook
  .endif
.endm

// The filter emits these three between any two instructions. The specs reserve x15 for the address, and x14.
.macro smpi_leaks_select_operand is_constant, base, offset:vararg
  .if \is_constant
    mov x15, \offset
    add x15, \base, x15
  .else
    add x15, \base, \offset
  .endif
.endm

.macro smpi_leaks_advance_operand offset
  add x15, x15, \offset
.endm

.macro smpi_leaks_check_operand access, size
  mov x14, x30
  bl smpi_leaks_check_\access\size
  mov x30, x14
.endm

// A macro can emit the instruction of its own name only while it is not defined.
.macro smpi_leaks_take_over_calls
  .macro bl target:vararg
    .purgem bl
    smpi_leaks_call_or_replacement bl, \target
    smpi_leaks_take_over_calls
  .endm
.endm
smpi_leaks_take_over_calls

// tbz and tbnz have a range of 32 KiB, which the expanded calls may exceed. Each becomes the opposite test and a b.
.macro smpi_leaks_lengthen instruction, opposite
  .macro \instruction register, bit, target
    .purgem \opposite
    \opposite \register, \bit, . + 8
    b \target
    smpi_leaks_lengthen \opposite, \instruction
  .endm
.endm
smpi_leaks_lengthen tbz, tbnz
smpi_leaks_lengthen tbnz, tbz
