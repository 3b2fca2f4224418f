/* The constants that the module's mpi.h defines differently from SMPI's, or in addition. Programs that are built with
 * either header run together, so the module accepts both values. This file is also installed, and is C89. */
#ifndef SMPI_LEAKS_MPI_CONSTANTS_H
#define SMPI_LEAKS_MPI_CONSTANTS_H

/* SMPI's MPI_ROOT is 0, which is also a rank. */
#define SMPI_LEAKS_ROOT (-777)

/* SMPI's MPI_DISTRIBUTE_DFLT_DARG is 3, which is also a block length. It denotes the default only together with SMPI's
 * values of the distributions. */
#define SMPI_LEAKS_DISTRIBUTE_DFLT_DARG (-888)
#define SMPI_LEAKS_DISTRIBUTE_BLOCK 10
#define SMPI_LEAKS_DISTRIBUTE_CYCLIC 12

/* SMPI's MPI_UNWEIGHTED is a null pointer, which may also be an empty array of weights. */
#define SMPI_LEAKS_UNWEIGHTED ((int*)2)

#ifdef __cplusplus
extern "C" {
#endif

/* The address of each of these is a predefined handle: MPI_COMM_WORLD for smpi_leaks_MPI_COMM_WORLD. It is no object of
 * either SMPI or the module, but its first bytes are readable and zero. */
#define SMPI_LEAKS_PREDEFINED_HANDLES(HANDLE)                                                                          \
  HANDLE(MPI_COMM_WORLD)                                                                                               \
  HANDLE(MPI_COMM_SELF)                                                                                                \
  HANDLE(MPI_INFO_ENV)                                                                                                 \
  HANDLE(MPI_MESSAGE_NO_PROC)                                                                                          \
  HANDLE(MPI_CHARACTER)                                                                                                \
  HANDLE(MPI_INTEGER)                                                                                                  \
  HANDLE(MPI_LOGICAL)                                                                                                  \
  HANDLE(MPI_DOUBLE_PRECISION)                                                                                         \
  HANDLE(MPI_COMPLEX)                                                                                                  \
  HANDLE(MPI_DOUBLE_COMPLEX)                                                                                           \
  HANDLE(MPI_2INTEGER)                                                                                                 \
  HANDLE(MPI_2REAL)                                                                                                    \
  HANDLE(MPI_2DOUBLE_PRECISION)

/* mpi.h declares each with the type of its handle. */
#ifndef SMPI_LEAKS_MPI_H
#define SMPI_LEAKS_DECLARE_HANDLE(name) extern __attribute__((visibility("default"))) void* smpi_leaks_##name[4];
SMPI_LEAKS_PREDEFINED_HANDLES(SMPI_LEAKS_DECLARE_HANDLE)
#undef SMPI_LEAKS_DECLARE_HANDLE
#endif

#ifdef __cplusplus
}
#endif

#endif
