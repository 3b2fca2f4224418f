/* The attribute values of a rank's live objects, which the program can fetch again. */
#ifndef SMPI_LEAKS_REACHABILITY_ATTRIBUTE_ROOTS_H
#define SMPI_LEAKS_REACHABILITY_ATTRIBUTE_ROOTS_H

#include "runtime/checks/reachability/root.h"

/* Appends a root with the values of `world_rank` to `roots`. Returns its memory, which the caller frees. */
GArray* attribute_roots_append_rank(int world_rank, GArray* roots);

#endif
