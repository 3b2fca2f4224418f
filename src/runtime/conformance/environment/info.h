/* Info objects. Each rank's MPI_INFO_ENV is created on its first use. */
#ifndef SMPI_LEAKS_ENVIRONMENT_INFO_H
#define SMPI_LEAKS_ENVIRONMENT_INFO_H

#include "runtime/conformance/environment/hints.h"

#include <smpi/smpi.h>

/* `command` is the program's argv, and must stay valid. It may be set before info_init. */
void info_set_command(char* const* command);

void info_init(int rank_count);
void info_destroy(void);

/* Returns the entries of a valid `handle`, or nullptr for MPI_INFO_NULL. */
struct hints* info_get_hints(MPI_Info handle);

/* Returns a new info object for the program, with a copy of `hints`. */
MPI_Info info_publish_copy(const struct hints* hints);

#endif
