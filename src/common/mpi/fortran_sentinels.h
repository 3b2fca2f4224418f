/* The common blocks of mpif.h that the binding recognizes by address. GNU ld resolves them to the module's variables.
 * Other linkers give each binary blocks of its own, which that binary registers when it is loaded. */
#ifndef SMPI_LEAKS_MPI_FORTRAN_SENTINELS_H
#define SMPI_LEAKS_MPI_FORTRAN_SENTINELS_H

/* The symbol of each is smpi_leaks_fortran_`name`_. */
#define FORTRAN_SENTINELS(X) X(bottom) X(in_place) X(status_ignore) X(statuses_ignore) X(unweighted) X(weights_empty)

/* `addresses` has those of the caller, in the above order. */
[[gnu::visibility("default")]] void smpi_leaks_register_fortran_sentinels(void* const* addresses);

#endif
