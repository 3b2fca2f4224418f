/* The heap blocks that a variable of a Fortran main program may hold, although the optimizer has removed that variable
 * after its last use. Those are the newest block of each allocation in the program unit's own code. */
#ifndef SMPI_LEAKS_HEAP_OPTIMIZED_VARIABLES_H
#define SMPI_LEAKS_HEAP_OPTIMIZED_VARIABLES_H

#include <glib.h>

/* Returns a GArray of their start addresses, by world rank. It must run on the auxiliary stack. */
GHashTable* optimized_variables_list_blocks(void);

#endif
