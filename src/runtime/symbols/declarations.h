/* Whether code lies before the declaration of a C or C++ local variable, and so outside its lifetime. */
#ifndef SMPI_LEAKS_SYMBOLS_DECLARATIONS_H
#define SMPI_LEAKS_SYMBOLS_DECLARATIONS_H

#include "runtime/symbols/variables.h"

/* `variable` is in scope at the return address `use_pc`. Returns true if its frame can only reach `later_pc` from there
 * by ending the variable's lifetime. In optimized code this requires `has_unmerged_calls`, since two calls that the
 * optimizer has merged have the line of either. */
bool declarations_is_outside_lifetime(struct variable* variable, uintptr_t use_pc, uintptr_t later_pc,
                                      bool has_unmerged_calls);

#endif
