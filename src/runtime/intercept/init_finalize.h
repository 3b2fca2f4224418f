/* The observers of MPI_Init, MPI_Finalize and MPI_Abort, and the hooks of SMPI's symbols for predefined handles. */
#ifndef SMPI_LEAKS_INTERCEPT_INIT_FINALIZE_H
#define SMPI_LEAKS_INTERCEPT_INIT_FINALIZE_H

#include <glib.h>

/* `callback` runs when a rank calls MPI_Abort, before SMPI receives the call. */
void init_finalize_set_abort_callback(void (*callback)(void));

/* Appends to `hooks` those for the SMPI functions that are not MPI calls. */
void init_finalize_add_hooks(GArray* hooks);

#endif
