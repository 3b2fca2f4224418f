/* Part of mpi.h. Makes each predefined handle distinct, and a constant expression in C and C++. */
#ifndef SMPI_LEAKS_HANDLES_H
#define SMPI_LEAKS_HANDLES_H
#pragma GCC system_header

#include "constants.h"

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/* SimGrid defines these, but smpi.h misspells their declarations. */
extern SMPI_Datatype smpi_MPI_CXX_FLOAT_COMPLEX, smpi_MPI_CXX_DOUBLE_COMPLEX, smpi_MPI_CXX_LONG_DOUBLE_COMPLEX;

/* The module defines these. */
extern SMPI_Comm smpi_leaks_MPI_COMM_WORLD, smpi_leaks_MPI_COMM_SELF;
extern SMPI_Info smpi_leaks_MPI_INFO_ENV;
extern char smpi_leaks_MPI_MESSAGE_NO_PROC;
extern SMPI_Datatype smpi_leaks_MPI_CHARACTER, smpi_leaks_MPI_INTEGER, smpi_leaks_MPI_LOGICAL,
    smpi_leaks_MPI_DOUBLE_PRECISION, smpi_leaks_MPI_COMPLEX, smpi_leaks_MPI_DOUBLE_COMPLEX, smpi_leaks_MPI_2INTEGER,
    smpi_leaks_MPI_2REAL, smpi_leaks_MPI_2DOUBLE_PRECISION;
extern MPI_Fint smpi_leaks_fortran_status_ignore_[], smpi_leaks_fortran_statuses_ignore_[];

/* Absolute symbols of libstart.a, whose addresses are SMPI's MPI_BOTTOM and MPI_IN_PLACE. */
extern char smpi_leaks_bottom[], smpi_leaks_in_place[];

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

/* SMPI casts these addresses through void*, which C++ does not accept in a constant expression. */
#undef SMPI_PREDEFINED_POINTER
#define SMPI_PREDEFINED_POINTER(type, object) (&(object))

/* Nor does it accept the cast of an integer. */
#ifdef __cplusplus
#undef MPI_BOTTOM
#undef MPI_IN_PLACE
#define MPI_BOTTOM (static_cast<void*>(smpi_leaks_bottom))
#define MPI_IN_PLACE (static_cast<void*>(smpi_leaks_in_place))
#endif

#undef MPI_CXX_BOOL
#undef MPI_CXX_FLOAT_COMPLEX
#undef MPI_CXX_DOUBLE_COMPLEX
#undef MPI_CXX_LONG_DOUBLE_COMPLEX
#undef MPI_COMM_WORLD
#undef MPI_COMM_SELF
#undef MPI_INFO_ENV
#undef MPI_MESSAGE_NO_PROC
#undef MPI_CHARACTER
#undef MPI_INTEGER
#undef MPI_LOGICAL
#undef MPI_DOUBLE_PRECISION
#undef MPI_COMPLEX
#undef MPI_DOUBLE_COMPLEX
#undef MPI_2INTEGER
#undef MPI_2REAL
#undef MPI_2DOUBLE_PRECISION
#undef MPI_ROOT
#undef MPI_DISTRIBUTE_BLOCK
#undef MPI_DISTRIBUTE_CYCLIC
#undef MPI_DISTRIBUTE_DFLT_DARG
#undef MPI_UNWEIGHTED
#undef MPI_DUP_FN
#undef MPI_F_STATUS_IGNORE
#undef MPI_F_STATUSES_IGNORE

#define MPI_CXX_BOOL (&smpi_MPI_CXX_BOOL)
#define MPI_CXX_FLOAT_COMPLEX (&smpi_MPI_CXX_FLOAT_COMPLEX)
#define MPI_CXX_DOUBLE_COMPLEX (&smpi_MPI_CXX_DOUBLE_COMPLEX)
#define MPI_CXX_LONG_DOUBLE_COMPLEX (&smpi_MPI_CXX_LONG_DOUBLE_COMPLEX)
#define MPI_COMM_WORLD (&smpi_leaks_MPI_COMM_WORLD)
#define MPI_COMM_SELF (&smpi_leaks_MPI_COMM_SELF)
#define MPI_INFO_ENV (&smpi_leaks_MPI_INFO_ENV)
#define MPI_MESSAGE_NO_PROC ((MPI_Message) & smpi_leaks_MPI_MESSAGE_NO_PROC)
#define MPI_CHARACTER (&smpi_leaks_MPI_CHARACTER)
#define MPI_INTEGER (&smpi_leaks_MPI_INTEGER)
#define MPI_LOGICAL (&smpi_leaks_MPI_LOGICAL)
#define MPI_DOUBLE_PRECISION (&smpi_leaks_MPI_DOUBLE_PRECISION)
#define MPI_COMPLEX (&smpi_leaks_MPI_COMPLEX)
#define MPI_DOUBLE_COMPLEX (&smpi_leaks_MPI_DOUBLE_COMPLEX)
#define MPI_2INTEGER (&smpi_leaks_MPI_2INTEGER)
#define MPI_2REAL (&smpi_leaks_MPI_2REAL)
#define MPI_2DOUBLE_PRECISION (&smpi_leaks_MPI_2DOUBLE_PRECISION)
#define MPI_ROOT SMPI_LEAKS_ROOT
#define MPI_DISTRIBUTE_BLOCK SMPI_LEAKS_DISTRIBUTE_BLOCK
#define MPI_DISTRIBUTE_CYCLIC SMPI_LEAKS_DISTRIBUTE_CYCLIC
#define MPI_DISTRIBUTE_DFLT_DARG SMPI_LEAKS_DISTRIBUTE_DFLT_DARG
#define MPI_UNWEIGHTED SMPI_LEAKS_UNWEIGHTED
#define MPI_DUP_FN ((MPI_Copy_function*)1)
#define MPI_F_STATUS_IGNORE smpi_leaks_fortran_status_ignore_
#define MPI_F_STATUSES_IGNORE smpi_leaks_fortran_statuses_ignore_
#define MPI_F08_STATUS_IGNORE ((MPI_F08_status*)smpi_leaks_fortran_status_ignore_)
#define MPI_F08_STATUSES_IGNORE ((MPI_F08_status*)smpi_leaks_fortran_statuses_ignore_)

#endif
