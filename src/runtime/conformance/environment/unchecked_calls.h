/* The MPI calls that no rank's main thread makes during the run. They do not pass the pipeline, and no handle of the
 * program reaches SMPI.
 *
 * The queries that MPI allows at any time or from any thread are answered. An actor of a custom simulator becomes a
 * rank by its MPI_Init. After the end of the run, calls come from unwinding ranks and from exit handlers, and succeed
 * without effect. Any other call ends the run: as unsupported in a rank's other threads, and elsewhere as an error. */
#ifndef SMPI_LEAKS_ENVIRONMENT_UNCHECKED_CALLS_H
#define SMPI_LEAKS_ENVIRONMENT_UNCHECKED_CALLS_H

#include <glib.h>

/* Sets pipeline.run_unchecked_call, and appends to `hooks` that of SimGrid 4's MPI_Init without parameters. */
void unchecked_calls_add_hooks(GArray* hooks);

#endif
