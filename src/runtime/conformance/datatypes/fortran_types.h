/* The calls that select a predefined type by its Fortran kind parameters or its size. The kinds are gfortran's. */
#ifndef SMPI_LEAKS_DATATYPES_FORTRAN_TYPES_H
#define SMPI_LEAKS_DATATYPES_FORTRAN_TYPES_H

void fortran_types_install_calls(void);

#endif
