# The build inserts this file into ../macros.s, which describes these macros.
.macro smpi_leaks_number_calls symbol, number
  .set ".Lsmpi_leaks \symbol@PLT", \number
.endm

# The address is in rdi. See common/watch/watch_interface.h.
.macro smpi_leaks_call_if_marked access, marks, target
  movl %edi, %eax
  shrl $3, %eax
  andl smpi_leaks_mark_mask(%rip), %eax
  addq smpi_leaks_\access\()_marks(%rip), %rax
  .if \marks == 1
    cmpb $0, (%rax)
  .else
    cmpw $0, (%rax)
  .endif
  je .Lsmpi_leaks_unmarked\@
  callq \target
.Lsmpi_leaks_unmarked\@:
.endm

# See hooks.s.
.macro smpi_leaks_library_call symbol, when
  movl $.Lsmpi_leaks_row_\symbol, %r11d
  movq \symbol@GOTPCREL(%rip), %r10
  callq smpi_leaks_library_hook
  callq \symbol@PLT
  .ifc \when,AFTER
    xorl %r10d, %r10d
    movl $.Lsmpi_leaks_row_\symbol, %r11d
    callq smpi_leaks_library_hook
  .endif
.endm

# The filter emits these three between any two instructions. The specs reserve r11 for the address.
.macro smpi_leaks_select_operand address:vararg
  leaq \address, %r11
.endm

.macro smpi_leaks_advance_operand offset
  leaq \offset(%r11), %r11
.endm

.macro smpi_leaks_check_operand access, size
  callq smpi_leaks_check_\access\size
.endm

# callq is the same instruction, and does not expand this macro.
.macro call target:vararg
  smpi_leaks_call_or_replacement callq, \target
.endm
