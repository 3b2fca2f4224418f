/* Maps addresses in a binary to DWARF scopes and source lines. Each compilation unit is indexed once, on first use. */
#ifndef SMPI_LEAKS_SYMBOLS_SCOPES_H
#define SMPI_LEAKS_SYMBOLS_SCOPES_H

#include "report/model/trace.h"
#include "runtime/symbols/binary.h"

struct tail_call {
  Dwarf_Addr address; /* inside the jump instruction */
  const char* callee; /* nullptr for an indirect jump */
};

/* Appends to `frames` a struct frame for each function at `address`, innermost first; always at least one. */
void scopes_append_frames(struct binary* binary, Dwarf_Addr address, GArray* frames);

/* Sets `*function` to the non-inlined function that contains `address`. Returns false without debug information. */
bool scopes_find_function(struct binary* binary, Dwarf_Addr address, Dwarf_Die* function);

/* Whether `address` lies in any inlined instance of the same function as `inlined`. */
bool scopes_is_in_inlined_instance(struct binary* binary, Dwarf_Addr address, Dwarf_Die* inlined);

/* Returns the tail calls in `function`, and stores their number in `*count`. */
const struct tail_call* scopes_get_tail_calls(struct binary* binary, const struct symbol* function, guint* count);

/* Whether the unit of `die` has an unknown language, or one whose array indices do not start at 0. */
bool scopes_is_fortran(Dwarf_Die* die);

/* Whether `address` lies in the machine code of a Fortran main program. */
bool scopes_is_fortran_program(struct binary* binary, Dwarf_Addr address);

/* Whether the code at `address` is known to be compiled without optimization. */
bool scopes_is_unoptimized(struct binary* binary, Dwarf_Addr address);

#endif
