/* The static and thread-local variables that a rank can reach: those of its own copies of the program and of libraries,
 * and those of the objects that all ranks share. The loaded objects are indexed by rank as they appear, so that the
 * time for one rank does not grow with the number of ranks. */
#ifndef SMPI_LEAKS_REACHABILITY_STATIC_ROOTS_H
#define SMPI_LEAKS_REACHABILITY_STATIC_ROOTS_H

#include "runtime/checks/reachability/root.h"

/* Appends to `roots` those of `world_rank`, with the thread-local variables of the calling thread. */
void static_roots_append_all(int world_rank, GArray* roots);

/* Appends the data of the C and C++ libraries, to which the program may have given heap blocks. */
void static_roots_append_system(GArray* roots);

/* For a thread that `world_rank` has created: adds its thread-local variables of the object that contains `address` to
 * that rank's roots, until the thread exits. */
void static_roots_register_thread(int world_rank, uintptr_t address);

#endif
