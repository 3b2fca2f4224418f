/* Selects the libraries of which each rank gets a copy; the ranks share the others.
 *
 * The program is copied, and so is each library that smpi/privatize-libs names, or that has mutable state and is user
 * code or calls MPI. The selection is then extended to a fixed point with the libraries that depend on a copied one or
 * bind to its symbols. If the copies exceed a resource limit, a narrower policy is tried. A decision is final; plugins
 * are decided when they are opened. */
#ifndef SMPI_LEAKS_PRIVATIZATION_COPY_POLICY_H
#define SMPI_LEAKS_PRIVATIZATION_COPY_POLICY_H

#include "runtime/privatization/libraries.h"

/* Moves the libraries of `program` that smpi/privatize-libs names from that option to the selection. */
void copy_policy_init(struct library* program);
void copy_policy_destroy(void);

/* Sets is_copied of the libraries that were registered since the last call. The ranks must be deployed. */
void copy_policy_select_libraries(void);

/* Whether copies that include their debug information would use too much disk space. */
bool copy_policy_must_strip_copies(void);

/* Returns the set of STB_GNU_UNIQUE variables that no shared library defines, of which each rank has its own. */
GHashTable* copy_policy_get_private_symbols(void);

/* Whether the global scope defines `symbol` outside the ranks' copies. */
bool copy_policy_is_global_symbol(const char* symbol);

bool copy_policy_is_fortran_runtime(const struct library* library);

#endif
