# The assembler reads this before the code of each watched source. It replaces some of the calls there.
.ifndef .Lsmpi_leaks_macros
.set .Lsmpi_leaks_macros, 1

# The build inserts the processor's file here. It overrides the call instruction, and defines these macros:
#   smpi_leaks_number_calls symbol, number           sets ".Lsmpi_leaks OPERAND", for the operand of such a call
#   smpi_leaks_call_if_marked access, marks, target  calls `target` if any of the first `marks` shadow bytes is set
#   smpi_leaks_library_call symbol, when             reports a library call and its result to the module
#   smpi_leaks_select_operand, smpi_leaks_advance_operand, smpi_leaks_check_operand
#                                                    check a copy of a struct; see instrumentation/filter/main.c
@processor_macros@
# Replaces the calls of `symbol`. A numbered macro holds the replacement.
.macro smpi_leaks_replace symbol, replacement:vararg
  smpi_leaks_number_calls \symbol, \@
  .macro smpi_leaks_replacement\@
    \replacement
  .endm
.endm

.macro smpi_leaks_expand number
  .noaltmacro
  smpi_leaks_replacement\number
.endm

# The empty \() avoids a warning when the assembler skips this file, as it does if the specs are given twice.
.macro smpi_leaks_call_or_replacement instruction, target:vararg
  .if\()def ".Lsmpi_leaks \target"
    .set .Lsmpi_leaks_number, ".Lsmpi_leaks \target"
    .altmacro
    smpi_leaks_expand %.Lsmpi_leaks_number
  .else
    \instruction \target
  .endif
.endm

.irp size, 1, 2, 4, 8
  .ifdef .Lsmpi_leaks_optimised
    smpi_leaks_replace __tsan_read\size, smpi_leaks_call_if_marked load, 1, smpi_leaks_optimised_read\size
  .else
    smpi_leaks_replace __tsan_read\size, smpi_leaks_call_if_marked load, 1, __tsan_read\size
  .endif
  smpi_leaks_replace __tsan_write\size, smpi_leaks_call_if_marked store, 1, __tsan_write\size
.endr
smpi_leaks_replace __tsan_read16, smpi_leaks_call_if_marked load, 2, __tsan_read16
smpi_leaks_replace __tsan_write16, smpi_leaks_call_if_marked store, 2, __tsan_write16

.set .Lsmpi_leaks_rows, 0
.macro smpi_leaks_library_row symbol, when
  .set .Lsmpi_leaks_row_\symbol, .Lsmpi_leaks_rows
  .set .Lsmpi_leaks_rows, .Lsmpi_leaks_rows + 1
  smpi_leaks_replace \symbol, smpi_leaks_library_call \symbol, \when
.endm

# The build inserts a row for each function of common/watch/library_calls.def here.
@library_rows@
.endif
