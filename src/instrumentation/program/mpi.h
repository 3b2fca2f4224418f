/* SMPI's mpi.h, without its effects on the macros of the program, and with the corrections that MPI 3.1 requires. A
 * program that includes it must be linked with the module, as the compiler wrappers do. */
#ifndef SMPI_LEAKS_MPI_H
#define SMPI_LEAKS_MPI_H
#pragma GCC system_header

/* The C library selects its features here, before SimGrid's headers define _GNU_SOURCE. */
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#pragma push_macro("_GNU_SOURCE")
#pragma push_macro("SEED")
#pragma push_macro("clockid_t")
#pragma push_macro("inline")
#pragma push_macro("strdup")
#pragma push_macro("useconds_t")
#undef SEED

/* SimGrid's headers use these names, which the C library hides from a program that selects ISO C. */
#undef clockid_t
#undef strdup
#undef useconds_t
#define clockid_t __clockid_t
#define strdup __builtin_strdup
#define useconds_t __useconds_t
#if !defined(__cplusplus) && !defined(__STDC_VERSION__) && !defined(inline)
#define inline __inline__
#endif
struct timespec;
struct timezone;

#include "smpi-leaks/prototypes.h"
#include <smpi/mpi.h>

#undef _GNU_SOURCE
#undef SEED
#undef clockid_t
#undef inline
#undef strdup
#undef useconds_t
#pragma pop_macro("_GNU_SOURCE")
#pragma pop_macro("SEED")
#pragma pop_macro("clockid_t")
#pragma pop_macro("inline")
#pragma pop_macro("strdup")
#pragma pop_macro("useconds_t")

#include "smpi-leaks/handles.h"

#endif
