/* The debug information of static and thread-local variables, by address. Each binary is indexed once, on first use. */
#ifndef SMPI_LEAKS_SYMBOLS_STATIC_INDEX_H
#define SMPI_LEAKS_SYMBOLS_STATIC_INDEX_H

#include "runtime/symbols/binary.h"

struct static_entry {
  Dwarf_Addr start; /* relative to the load address, or to the thread-local block */
  Dwarf_Die die;
};

/* Returns the variable with the greatest start that is at most `address`, or nullptr. Must run on the auxiliary stack.
 */
const struct static_entry* static_index_find_floor(struct binary* binary, Dwarf_Addr address, bool is_thread_local);

#endif
