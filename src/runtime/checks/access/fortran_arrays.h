/* Checks accesses to the elements of an array that gfortran passes by descriptor. */
#ifndef SMPI_LEAKS_ACCESS_FORTRAN_ARRAYS_H
#define SMPI_LEAKS_ACCESS_FORTRAN_ARRAYS_H

#include "runtime/checks/access/accesses.h"

void fortran_arrays_check_access(struct access_site site, uintptr_t descriptor, enum access_kind kind);

/* Checks as stores the bytes of the array that differ from `copy`, which contains its elements contiguously. */
void fortran_arrays_check_copy_back(struct access_site site, uintptr_t descriptor, uintptr_t copy);

#endif
