/* Error handlers, and their invocation for a call that fails.
 *
 * The error's owner is the call's window, file or communicator. Without a valid one it is MPI_FILE_NULL for the calls
 * on files, and otherwise MPI_COMM_WORLD. Here nullptr stands for the calling rank's MPI_FILE_NULL. A handler runs
 * without the global lock, and need not return. */
#ifndef SMPI_LEAKS_ENVIRONMENT_ERROR_HANDLERS_H
#define SMPI_LEAKS_ENVIRONMENT_ERROR_HANDLERS_H

#include "runtime/objects/object.h"

void error_handlers_init(int rank_count);
void error_handlers_destroy(void);

/* Returns nullptr if `owner` has the default handler of its kind. */
struct mpi_object* error_handlers_find_assigned(const void* owner);

/* Whether an error of `owner` ends the run. */
bool error_handlers_is_fatal(const void* owner);

/* `owner` takes its own reference to `errhandler`. */
void error_handlers_assign(void* owner, struct mpi_object* errhandler);

#endif
