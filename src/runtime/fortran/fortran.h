/* The Fortran bindings, and the calls that convert between the languages. */
#ifndef SMPI_LEAKS_FORTRAN_FORTRAN_H
#define SMPI_LEAKS_FORTRAN_FORTRAN_H

#include <glib.h>

/* Appends a struct hook for each Fortran call that SimGrid may export to `hooks`. */
void fortran_add_hooks(GArray* hooks);

/* Installs the implementations of MPI_Comm_c2f, MPI_Status_f2c and the like. */
void fortran_install_conversions(void);

#endif
